//! The `tensordiag` command.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args().skip(3) {
        let report = tensordiag::diagnose_reader(std::fs::File::open(path)?)?;
        println!("{}", serde_json::to_string(&report)?);
    }
    Ok(())
}
