//! The worker loop, with its redeliveries and dead letters counted, and the breakers read.

use std::sync::Arc;

use briefwire_bus::{BusError, Handler, Incoming, Queue, Refusal, consume};
use briefwire_providers::{Service, breaker_is_open};
use metrics::Counter;

use crate::Worker;
use crate::metrics::{dead_letters, redeliveries, set_breaker};

struct Observed<H> {
    handler: Arc<H>,
    redeliveries: Counter,
    dead_letters: Counter,
}

impl Worker {
    /// Handles a queue's messages, at most `slots` at a time, until shutdown.
    pub async fn consume(
        &self,
        queue: Queue,
        slots: usize,
        handler: Arc<impl Handler>,
    ) -> Result<(), BusError> {
        let (redeliveries, dead_letters) = (redeliveries(&queue), dead_letters(&queue));
        let observed = Arc::new(Observed { handler, redeliveries, dead_letters });
        consume(&self.bus, queue, slots, observed, &self.shutdown).await
    }

    /// Breakers are shared by all replicas, so they are read from the bus.
    pub async fn observe_breakers(&self) -> Result<(), BusError> {
        for service in Service::ALL {
            let (lane, _) = self.bus.rate_limit_state(service.slug()).await?;
            set_breaker(service, breaker_is_open(&lane, self.bus.now().await?));
        }
        Ok(())
    }
}

impl<H: Handler> Handler for Observed<H> {
    async fn handle(&self, message: &Incoming) -> Result<(), Refusal> {
        self.redeliveries.increment((message.deliveries > 1).into());
        self.handler.handle(message).await
    }

    async fn abandon(&self, message: &Incoming, reason: &str) -> Result<(), BusError> {
        self.handler.abandon(message, reason).await?;
        self.dead_letters.increment(1);
        Ok(())
    }

    fn return_address(&self, message: &Incoming) -> String {
        self.handler.return_address(message)
    }
}
