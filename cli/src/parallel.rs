//! Work on several threads, with the results in order.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};
use std::thread;

/// How many results each thread may be ahead of the one that is awaited. It keeps memory flat.
const LEAD: usize = 32;

/// Hands `consume` the result of `work` on each item, in the order of the items, until it breaks.
pub fn in_order<Item, Done: Send>(
    mut items: impl Iterator<Item = Item> + Send,
    jobs: Option<NonZeroUsize>,
    work: impl Fn(Item) -> Done + Sync,
    mut consume: impl FnMut(Done) -> ControlFlow<()>,
) {
    let jobs = match items.size_hint().1.unwrap_or(usize::MAX) {
        // Counting the cores reads several files, which a single small log would notice.
        0 | 1 => 1,
        most => jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get).min(most),
    };
    if jobs > 1 {
        let (queue, results) = mpsc::sync_channel(jobs.min(1024) * LEAD);
        let shared = Mutex::new(&mut items);
        let flow = thread::scope(|scope| {
            for _ in 0..jobs {
                let (queue, shared, work) = (queue.clone(), &shared, &work);
                // A place in the queue is taken together with the item, which fixes the order.
                let take = move || {
                    let mut items = shared.lock().ok()?;
                    let (item, (place, result)) = (items.next()?, mpsc::sync_channel(1));
                    queue.send(result).ok().map(|()| (item, place))
                };
                let worker = move || std::iter::from_fn(take).for_each(|(item, place)| _ = place.send(work(item)));
                if thread::Builder::new().spawn_scoped(scope, worker).is_err() {
                    break;
                }
            }
            drop(queue);
            results.into_iter().map_while(|result| result.recv().ok()).try_for_each(&mut consume)
        });
        if flow.is_break() {
            return;
        }
    }
    // Items are left for this thread if it works alone, or if the system gave us no other.
    let _ = items.map(work).try_for_each(consume);
}
