//! Leaving flags and commands out of what a user of the console or the API reads.

use crate::{
    Done, ErrorInfo, Escalation, EscalationReason, News, Timeline, Tracking, without_hints,
};

/// What holds errors or advice, and is shown to users who have no command line.
pub trait RemoveHints: Sized {
    fn remove_hints(&mut self);

    fn for_users(mut self) -> Self {
        self.remove_hints();
        self
    }
}

fn remove_from<'a, T: RemoveHints + 'a>(all: impl IntoIterator<Item = &'a mut T>) {
    all.into_iter().for_each(T::remove_hints);
}

impl RemoveHints for String {
    fn remove_hints(&mut self) {
        *self = without_hints(self);
    }
}

impl RemoveHints for ErrorInfo {
    fn remove_hints(&mut self) {
        self.hint = None;
    }
}

impl RemoveHints for Done {
    fn remove_hints(&mut self) {
        remove_from(self.error.iter_mut().chain(&mut self.caveats));
        remove_from(&mut self.error_info);
    }
}

impl RemoveHints for Escalation {
    fn remove_hints(&mut self) {
        self.diagnosis.hint = None;
        remove_from([&mut self.summary, &mut self.caveat, &mut self.diagnosis.recommendation]);
        remove_from(&mut self.diagnosis.attempts);
        // The details of a conflict are its sources' words.
        if self.reason != EscalationReason::MaterialConflict {
            remove_from(&mut self.details);
        }
    }
}

impl RemoveHints for Tracking {
    fn remove_hints(&mut self) {
        remove_from(self.agents.iter_mut().map(|agent| &mut agent.notes));
        remove_from(self.pause.as_mut().map(|pause| &mut pause.cause));
        remove_from(&mut self.escalation);
        remove_from(&mut self.done);
    }
}

impl RemoveHints for Timeline {
    fn remove_hints(&mut self) {
        remove_from(self.moments.iter_mut().map(|moment| &mut moment.text));
        for incident in &mut self.incidents {
            remove_from(incident.tried.iter_mut().chain([&mut incident.cause]));
        }
    }
}

impl RemoveHints for News {
    fn remove_hints(&mut self) {
        match self {
            Self::Done(done) => done.remove_hints(),
            Self::Escalation { escalation, .. } => escalation.remove_hints(),
            Self::Changed(_) | Self::Attention { .. } => {}
        }
    }
}
