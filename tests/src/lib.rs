//! End-to-end tests: real processes, a real nats-server, and a scripted model on loopback.
#![cfg(test)]

mod bus;
mod cli;
mod faults;
mod model;
mod network;
mod providers;
mod registries;
mod search;
mod site;
mod support;
mod verify;
