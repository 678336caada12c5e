//! Parallel maps on threads of the caller's own. A shared pool would let a slow call hold up others.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
}

/// Maps every item, keeping the order.
pub fn map<'a, T: Sync, R: Send>(items: &'a [T], each: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    filter_map_until(items, || false, |item| Some(each(item))).0
}

/// Maps items in order until `stop`. The results are those of a prefix, whose length comes second.
pub fn filter_map_until<'a, T: Sync, R: Send>(
    items: &'a [T],
    stop: impl Fn() -> bool + Sync,
    each: impl Fn(&'a T) -> Option<R> + Sync,
) -> (Vec<R>, usize) {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut results = Vec::new();
        while !stop() {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(at) else { break };
            results.extend(each(item).map(|result| (at, result)));
        }
        results
    };
    let mut results = std::thread::scope(|scope| {
        // A thread that cannot be had only costs speed.
        let helpers: Vec<_> = (1..threads_for(items.len()))
            .map_while(|_| Helper::hire())
            .filter_map(|helper| {
                let help = move || {
                    let _helper = helper;
                    work()
                };
                std::thread::Builder::new().spawn_scoped(scope, help).ok()
            })
            .collect();
        let mut results = work();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(at, _)| *at);
    let results = results.into_iter().map(|(_, result)| result).collect();
    (results, next.into_inner().min(items.len()))
}

/// Runs `other` while this thread does `own`, or afterwards if no thread can be had.
pub fn beside<R: Send>(own: impl FnOnce(), other: impl Fn() -> R + Sync) -> R {
    std::thread::scope(|scope| {
        let helper = std::thread::Builder::new().spawn_scoped(scope, &other);
        own();
        match helper {
            Ok(helper) => helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => other(),
        }
    })
}

/// The right to one helper thread. All maps share a limit, past which a caller works alone.
struct Helper;

static HELPERS: AtomicUsize = AtomicUsize::new(0);

impl Helper {
    fn hire() -> Option<Self> {
        let add_one = |hired| (hired < 2 * cores().max(24)).then_some(hired + 1);
        HELPERS.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add_one).ok().map(|_| Self)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        HELPERS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Thousands of items are files, which the system may have to fetch from the disk. Then more threads
/// than cores keep the cores busy.
fn threads_for(items: usize) -> usize {
    if items > 2000 { cores().max((items / 1000).clamp(8, 24)) } else { cores().min(items / 2) }
}

/// Waits for `work` until `stop`, and then leaves it to end by itself; it can ask whether it was
/// left. `None` also if it could not run.
pub fn abandonable<R: Send + 'static>(
    stop: impl Fn() -> bool,
    work: impl FnOnce(&dyn Fn() -> bool) -> R + Send + 'static,
) -> Option<R> {
    let ((sender, result), interest) = (channel(), Arc::new(()));
    let waiter = Arc::downgrade(&interest);
    let run = move || drop(sender.send(work(&|| waiter.strong_count() == 0)));
    std::thread::Builder::new().spawn(run).ok()?;
    loop {
        match result.recv_timeout(Duration::from_millis(20)) {
            Err(RecvTimeoutError::Timeout) if !stop() => {}
            outcome => return outcome.ok(),
        }
    }
}
