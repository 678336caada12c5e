//! Letting calls in: a bounded number at once, edits in the order sent, and quick ones past slow ones.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};

use crate::tools::Effect;
use crate::work::parallel::cores;

/// A call that has run this long makes way for the next call of its tool.
const SLOW: Duration = Duration::from_millis(250);
const MOST_SLOW: usize = 8;
/// Each running call has a thread.
const MOST_RUNNING: usize = 24;
/// How long a reading call waits to see the edits that were sent before it.
const EDIT_PATIENCE: Duration = Duration::from_secs(1);

pub struct Queue {
    /// One for each tool, so that a flood of one tool's calls holds up no other tool.
    lanes: Mutex<HashMap<&'static str, Arc<Semaphore>>>,
    slow: Semaphore,
    running: Semaphore,
    edits: watch::Sender<Edits>,
}

#[derive(Default)]
struct Edits {
    sent: u64,
    unfinished: BTreeSet<u64>,
}

/// A call's place in the order of arrival. Dropping it gives up that place.
pub struct Ticket<'a> {
    queue: &'a Queue,
    lane: Arc<Semaphore>,
    effect: Effect,
    /// How many edits were sent before it, which is also an edit's own number.
    edits_before: u64,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            lanes: Mutex::default(),
            slow: Semaphore::new(MOST_SLOW),
            running: Semaphore::new(MOST_RUNNING),
            edits: watch::Sender::default(),
        }
    }
}

impl Queue {
    /// Take it before the handler's first `await`: only until then do calls keep their order.
    pub fn ticket(&self, lane: &'static str, effect: Effect) -> Ticket<'_> {
        let edits_before = self.edits.borrow().sent;
        if effect == Effect::Edits {
            self.edits.send_modify(|edits| {
                edits.unfinished.insert(edits.sent);
                edits.sent += 1;
            });
        }
        let new_lane = || Arc::new(Semaphore::new(cores().clamp(2, 4)));
        let lane = self.lanes.lock().entry(lane).or_insert_with(new_lane).clone();
        Ticket { queue: self, lane, effect, edits_before }
    }
}

impl Ticket<'_> {
    /// Runs `work` when its turn comes. `None` if `cancelled` completes before that.
    pub async fn run<T>(
        self,
        cancelled: impl Future<Output = ()>,
        work: impl Future<Output = T>,
    ) -> Option<T> {
        let turn = async {
            self.wait_for_earlier_edits().await;
            (self.lane.acquire().await, self.queue.running.acquire().await)
        };
        let (in_lane, _running) = tokio::select! {
            biased;
            () = cancelled => return None,
            permits = turn => permits,
        };
        let make_way = async {
            sleep(SLOW).await;
            let _slow = self.queue.slow.acquire().await;
            drop(in_lane);
            std::future::pending().await
        };
        tokio::select! {
            done = work => Some(done),
            never = make_way => never,
        }
    }

    async fn wait_for_earlier_edits(&self) {
        let mut edits = self.queue.edits.subscribe();
        let done = async {
            let are_done = |it: &Edits| it.unfinished.range(..self.edits_before).next().is_none();
            let _ = edits.wait_for(are_done).await;
        };
        match self.effect {
            Effect::ReadOnly => drop(timeout(EDIT_PATIENCE, done).await),
            _ => done.await,
        }
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        if self.effect == Effect::Edits {
            self.queue.edits.send_if_modified(|edits| edits.unfinished.remove(&self.edits_before));
        }
    }
}
