//! Takes each result, escalation and change to the webhook and to Slack. It reads them from their stream,
//! apart from the run, so a destination that is down holds no run up. What cannot be delivered
//! becomes a dead letter.

mod wording;

use std::sync::{Arc, OnceLock};

use briefwire_nats::{Handler, Incoming, Position, Queue, Refusal, subjects};
use briefwire_providers::delivery::{SetupError, Slack, Webhook};
use briefwire_providers::{EndpointError, ErrorKind, Service, ServiceError};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_runtime::{BusError, Worker};
use briefwire_schemas::{Attempt, Body, EXPORTER, Envelope, News, Notice, Parent, TaskId, sha256};
use briefwire_workflows::engine::{Entry, Event};
use futures::future::try_join_all;

/// Those that are set up, each with the queue of what is to go there.
pub fn destinations(settings: &WorkerSettings) -> Vec<(Service, Queue)> {
    let network = settings.network();
    let services = [Service::Webhook, Service::Slack].into_iter();
    let usable = services.filter(|service| network.endpoint(*service, false).is_ok());
    usable.map(|service| (service, Queue::notices(service.slug()))).collect()
}

pub async fn serve(worker: &Worker) -> Result<(), BusError> {
    let couriers = destinations(&worker.settings).into_iter().map(|(service, queue)| {
        let courier = Courier { worker: worker.clone(), service, gone: OnceLock::new() };
        // One at a time, so that an escalation usually comes before its run's result.
        worker.consume(queue, 1, Arc::new(courier))
    });
    try_join_all(couriers).await.map(drop)
}

struct Courier {
    worker: Worker,
    service: Service,
    /// Set once the receiver has said that it wants no more. It is then left alone until a restart.
    gone: OnceLock<String>,
}

impl Handler for Courier {
    async fn handle(&self, message: &Incoming) -> Result<(), Refusal> {
        if let Some(cause) = self.gone.get() {
            return Err(Refusal::Dead(format!("{cause}, and restart the publisher")));
        }
        let news = news(&message.body).map_err(Refusal::Dead)?;
        let (bus, run) = (&self.worker.bus, news.run_id().clone());
        let log: Vec<Entry> = match bus.read_log(&run, &mut Position::default()).await {
            Ok(log) if log.is_empty() => return Ok(()),
            Err(BusError::Unreadable { .. }) => Vec::new(),
            log => log?,
        };
        let spec = log.first().and_then(|first| match &first.event {
            Event::BriefRequested(spec) => Some(spec),
            _ => None,
        });
        if spec
            .and_then(|spec| spec.parent.as_ref())
            .is_some_and(|parent| is_routine(&news, parent))
        {
            return Ok(());
        }
        // The same whenever this is sent, and another for a new run under a deleted one's id.
        let began = log.first().map(|first| first.at.to_rfc3339()).unwrap_or_default();
        let id = format!("msg_{}", &sha256([began.as_bytes(), &message.body].concat())[..32]);
        let company = spec.map(|spec| spec.company_name.clone());
        let notice = Notice { timestamp: message.stored_at, company, news };
        let attempt = Attempt { run, task: TaskId::of(&EXPORTER), number: 1 };
        let offline = spec.is_some_and(|spec| spec.binding.offline);
        let caller = self.worker.caller(&EXPORTER, &attempt, offline);
        let post = async {
            Ok::<_, SetupError>(match self.service {
                Service::Slack => {
                    // A person who sends a dead letter again has seen that it did not arrive.
                    let is_resent = message.subject == self.return_address(message);
                    let id = if is_resent { &message.identity } else { &id };
                    Slack::new(&caller)?
                        .post(
                            id,
                            &wording::of(
                                &notice,
                                spec.map(|it| it.ask.workflow()).unwrap_or_default(),
                            ),
                        )
                        .await
                }
                _ => Webhook::new(&caller)?.post(&id, &serde_json::json!(notice).to_string()).await,
            })
        };
        match post.await {
            Ok(posted) => posted.map_err(|error| self.refusal(error)),
            Err(SetupError::Endpoint(EndpointError::Offline { .. })) => {
                tracing::info!(run = %attempt.run, "{} is not told of an offline run", self.service);
                Ok(())
            }
            Err(error) => Err(Refusal::Dead(error.to_string())),
        }
    }

    /// The run has its result or its escalation whatever becomes of this copy.
    async fn abandon(&self, _: &Incoming, _: &str) -> Result<(), BusError> {
        Ok(())
    }

    fn return_address(&self, message: &Incoming) -> String {
        subjects::notice(self.service.slug(), &message.subject)
    }
}

impl Courier {
    fn refusal(&self, ServiceError { kind, message }: ServiceError) -> Refusal {
        match kind {
            ErrorKind::Gone => Refusal::Dead(self.gone.get_or_init(|| message).clone()),
            ErrorKind::Unknown => Refusal::Dead(format!(
                "{message}; look in the channel, and resend it if it is not there"
            )),
            // A webhook's receiver may be in the middle of a deployment. Slack's refusals are final.
            ErrorKind::Unauthorised | ErrorKind::Refused if self.service == Service::Slack => {
                Refusal::Dead(message)
            }
            _ => Refusal::Retry(message),
        }
    }
}

/// A landscape speaks for its briefs, and the watchlist is silent until it has news or fails.
fn is_routine(news: &News, parent: &Parent) -> bool {
    match news {
        News::Done(done) => done.error.is_none() || matches!(parent, Parent::Landscape(_)),
        News::Escalation { escalation, .. } => escalation.actions.is_empty(),
        News::Changed(_) => false,
    }
}

fn news(body: &[u8]) -> Result<News, String> {
    match serde_json::from_slice(body) {
        Ok(Envelope { run_id, body: Body::Escalation(escalation), .. }) => {
            Ok(News::Escalation { run_id, escalation: escalation.into() })
        }
        _ => serde_json::from_slice(body)
            .map(News::Done)
            .or_else(|error| serde_json::from_slice(body).map(News::Changed).map_err(|_| error))
            .map_err(|error| format!("not a result, an escalation or a change: {error}")),
    }
}
