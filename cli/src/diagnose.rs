//! The default command: a report for each input.

use crate::args::DiagnoseArgs;
use crate::input::Input;
use crate::output::{self, Stdout};
use crate::parallel;
use crate::status::{Failure, Status};

pub fn main(args: &DiagnoseArgs) -> Result<Status, Failure> {
    let inputs = Input::all(&args.files, None)?;
    let options = args.analysis.options()?;
    let (mut stdout, mut status) = (Stdout::default(), Status::SUCCESS);
    let work = |input: Input| input.diagnose(&options);
    parallel::in_order(inputs.into_iter(), args.batch.jobs, work, |report| {
        status = status.max(args.batch.status(&report));
        stdout.print(output::json_line(&report))
    });
    stdout.finish("").map(|()| status)
}
