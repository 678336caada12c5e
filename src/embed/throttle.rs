//! How many requests may run at once: fewer after a 429, and more again after a long calm.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// After this many requests without a 429, one more at once is tried.
const CALM_REQUESTS: usize = 50;

pub struct Throttle {
    most: usize,
    state: Mutex<State>,
    turn_ended: Condvar,
}

struct State {
    allowed: usize,
    running: usize,
    calm: usize,
}

/// One running request. Dropping it lets the next one start.
pub struct Turn<'a>(&'a Throttle);

impl Throttle {
    pub fn new(most: usize) -> Self {
        let state = Mutex::new(State { allowed: most, running: 0, calm: 0 });
        Self { most, state, turn_ended: Condvar::new() }
    }

    /// Returns early once `stopped` is true.
    pub fn wait(&self, stopped: &dyn Fn() -> bool) -> Turn<'_> {
        let mut state = self.state.lock();
        while state.running >= state.allowed && !stopped() {
            self.turn_ended.wait_for(&mut state, Duration::from_millis(100));
        }
        state.running += 1;
        Turn(self)
    }
}

impl Turn<'_> {
    pub fn end(self, was_rate_limited: bool) {
        let mut state = self.0.state.lock();
        state.calm += 1;
        if was_rate_limited {
            (state.allowed, state.calm) = ((state.allowed - 1).max(1), 0);
        } else if state.calm == CALM_REQUESTS {
            (state.allowed, state.calm) = ((state.allowed + 1).min(self.0.most), 0);
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state.lock().running -= 1;
        self.0.turn_ended.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_allowance_falls_to_one_and_comes_back_to_the_most() {
        let throttle = Throttle::new(3);
        let after = |requests, was_rate_limited| {
            (0..requests).for_each(|_| throttle.wait(&|| false).end(was_rate_limited));
            throttle.state.lock().allowed
        };
        assert_eq!([after(1, true), after(5, true)], [2, 1]);
        assert_eq!([after(CALM_REQUESTS - 1, false), after(1, false)], [1, 2]);
        assert_eq!(after(5 * CALM_REQUESTS, false), 3);
    }
}
