//! The queues of orders and of outputs are not flushed, and a power cut takes each back to its own
//! last flush. That loses messages, and brings acknowledged ones back.

use super::*;

#[derive(Default)]
pub struct Disk {
    tasks: Vec<Queued>,
    outputs: Vec<Input>,
    pub cuts: usize,
    /// The last cut after which an orchestrator has finished looking for losses.
    pub mended: usize,
    /// The log's length and the cuts at the last regular sweep.
    swept_at: (usize, usize),
}

impl Input {
    pub fn is_an_output(&self) -> bool {
        matches!(self.event, Event::Delivered { .. })
    }
}

impl Simulation {
    pub(super) fn flush_or_cut(&mut self) {
        match self.rng.u8(..40) {
            0 => self.disk.tasks = self.tasks.iter().map(Queued::as_stored).collect(),
            1 => {
                let outputs = self.inputs.iter().filter(|it| it.is_an_output());
                self.disk.outputs = outputs.cloned().collect();
            }
            2 if self.disk.cuts < self.most_cuts && self.unlucky() => self.cut(),
            _ => {}
        }
    }

    /// Every write waits until there is room, wherever its step has got to. Some processes are
    /// restarted meanwhile.
    pub(super) fn fill_the_disk(&mut self) {
        if self.rng.u16(..100) == 0 && self.unlucky() {
            self.now += TimeDelta::seconds(self.rng.i64(1..4_000));
            self.jobs.retain(|_| self.rng.bool());
        }
    }

    /// The sweep of each minute. It finds the orders of an orchestrator that outlived the cut, logged
    /// an output that was lost, and died. False if it can find nothing that the last did not.
    pub(super) fn sweep_again(&mut self) -> bool {
        let now_at = (self.log.len(), self.disk.cuts);
        if self.disk.cuts == 0 || std::mem::replace(&mut self.disk.swept_at, now_at) == now_at {
            return false;
        }
        self.now += TimeDelta::seconds(60);
        self.disk.mended = self.disk.cuts - 1;
        true
    }

    fn cut(&mut self) {
        self.disk.cuts += 1;
        self.now += TimeDelta::seconds(self.rng.i64(1..600));
        self.tasks.clone_from(&self.disk.tasks);
        self.inputs.retain(|it| !it.is_an_output());
        self.inputs.extend(self.disk.outputs.iter().cloned());
        // Orchestrators on other machines go on.
        if self.rng.bool() {
            self.jobs.clear();
        }
    }
}
