//! An orchestrator asks a researcher for a glance. Neither message is stored: a glance changes nothing,
//! so one that is lost is asked for again.

use std::time::Duration;

use briefwire_protocol::{Glance, Glanced};
use futures::StreamExt;

use crate::error::{decode, encode};
use crate::{Bus, BusError};

pub(crate) const SUBJECT: &str = "briefwire.glance";

impl Bus {
    /// A researcher answers within this time.
    pub const GLANCE_TIME: Duration = Duration::from_secs(150);

    pub async fn glance(&self, asked: &Glance) -> Result<Glanced, BusError> {
        let request = async_nats::Request::new()
            .payload(encode(asked)?.into())
            .timeout(Some(Self::GLANCE_TIME));
        let reply = self.client.send_request(SUBJECT, request).await;
        decode("a glance", &reply.map_err(BusError::during("ask for a glance"))?.payload)
    }

    /// The orchestrators bound how many are asked for at a time.
    pub async fn answer_glances<F: Future<Output = Glanced>>(
        &self,
        glance: impl Fn(Glance) -> F,
    ) -> ! {
        let answer = async |message: async_nats::Message| {
            let glanced = glance(decode("a glance", &message.payload).ok()?).await;
            self.client.publish(message.reply?, encode(&glanced).ok()?.into()).await.ok()
        };
        loop {
            if let Ok(asked) = self.client.queue_subscribe(SUBJECT, "researchers".to_owned()).await
            {
                asked.for_each_concurrent(None, |it| async { _ = answer(it).await }).await;
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}
