//! End-to-end tests: real processes, a real nats-server, and a scripted model on loopback.
//! Those named `scenario_` are the fourteen faults of docs/reference/failures.md.
#![cfg(test)]

mod access;
mod ask;
mod bus;
#[cfg(target_os = "linux")]
mod chaos;
mod check;
mod cli;
mod corrections;
mod decision;
mod decks;
mod delivery;
mod email;
mod escalations;
mod faults;
#[cfg(target_os = "linux")]
mod first_steps;
mod fleet;
mod gateway;
mod judge;
mod landscape;
mod layout;
mod model;
mod monitoring;
mod network;
mod new_workflow;
mod outage;
mod power;
mod providers;
mod registries;
mod replay;
mod resume;
mod search;
mod site;
mod state;
mod storage;
mod strategy;
mod support;
mod templates;
mod timing;
mod tools;
mod verify;
