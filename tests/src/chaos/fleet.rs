//! Two processes of every role, which are killed and frozen in turn.

use std::time::Duration;

use chrono::{DateTime, Utc};
use fastrand::Rng;
use rustix::process::Signal;

use super::Faults;
use super::nodes::log;
use crate::support::{Home, Process, ROLES};

pub struct Fleet<'a> {
    home: &'a Home,
    members: Vec<Member>,
    pub harms: Vec<Harm>,
}

struct Member {
    process: Process,
    /// Until when it is frozen.
    thaw: Option<DateTime<Utc>>,
}

/// A process was frozen or killed.
#[derive(Clone)]
pub struct Harm {
    /// Each process sends its place in the fleet as its key, so the model can tell who calls.
    pub member: usize,
    pub from: DateTime<Utc>,
    /// None for a kill.
    pub until: Option<DateTime<Utc>>,
}

impl<'a> Fleet<'a> {
    pub fn start(home: &'a Home) -> Self {
        let members = (0..ROLES.len() * 2).map(|place| Member::start(home, place)).collect();
        Self { home, members, harms: Vec::new() }
    }

    pub async fn torment(&mut self, mut rng: Rng, faults: &Faults) -> ! {
        for round in 0.. {
            for _ in 0..rng.u32(3..9) {
                tokio::time::sleep(Duration::from_secs(1)).await;
                self.revive();
            }
            let hits_orchestrator = round % 4 < 2 && (round < 4 || rng.bool());
            let place =
                if hits_orchestrator { rng.usize(..2) } else { rng.usize(2..self.members.len()) };
            let member = &mut self.members[place];
            if member.thaw.is_some() || member.process.has_exited() {
                continue;
            }
            if round % 2 == 0 {
                member.process.signal(Signal::KILL);
                self.harms.push(Harm { member: place, from: Utc::now(), until: None });
                faults.count(if hits_orchestrator {
                    "orchestrator killed"
                } else {
                    "worker killed"
                });
            } else {
                // Mostly for longer than a lease, so that it wakes to find its work taken.
                let from = Utc::now();
                let until = from + Duration::from_secs(rng.u64(6..20));
                member.process.signal(Signal::STOP);
                member.thaw = Some(until);
                self.harms.push(Harm { member: place, from, until: Some(until) });
                faults.count(if hits_orchestrator {
                    "orchestrator frozen"
                } else {
                    "worker frozen"
                });
            }
        }
        unreachable!()
    }

    /// As a supervisor would.
    fn revive(&mut self) {
        for (place, member) in self.members.iter_mut().enumerate() {
            if member.process.has_exited() {
                *member = Member::start(self.home, place);
            } else if member.thaw.take_if(|thaw| *thaw <= Utc::now()).is_some() {
                member.process.signal(Signal::CONT);
            }
        }
    }
}

impl Member {
    fn start(home: &Home, place: usize) -> Self {
        let program = format!("briefwire-{}", ROLES[place / 2]);
        let mut command = home.command(&program, &[]);
        command.env("OPENAI_API_KEY", format!("member-{place}"));
        Self { process: Process::spawn(command, log(&format!("{program}-{place}"))), thaw: None }
    }
}
