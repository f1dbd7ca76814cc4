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
