//! Takes each result, escalation and change to a webhook and to Slack: the operator's for the
//! operator's own runs, and a user's for that user's. It reads them from their stream, apart from
//! the run, so a destination that is down holds no run up. What cannot be delivered becomes a dead letter.

mod news;
mod wording;

use std::sync::{Arc, OnceLock};

use briefwire_bus::{Handler, Incoming, Queue, RecordKind, Refusal, subjects};
use briefwire_domain::sha256;
use briefwire_engine::Entry;
use briefwire_protocol::{Attempt, DestinationKind, EXPORTER, Notice, RemoveHints, TaskId};
use briefwire_providers::delivery::{SetupError, Slack, Webhook};
use briefwire_providers::{EndpointError, ErrorKind, Service, ServiceError};
use briefwire_runtime::settings::WorkerSettings;
use briefwire_runtime::{BusError, Worker};
use futures::future::try_join_all;
pub(crate) use wording::failure;

const SERVICES: [Service; 2] = [Service::Webhook, Service::Slack];
/// Several at a time, so that one user's slow receiver holds up no other's.
const USER_SLOTS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Audience {
    Operator,
    /// The user who owns the run.
    Owner,
}

impl Audience {
    fn destination(self, service: Service) -> String {
        format!("{}{}", if self == Self::Owner { "user-" } else { "" }, service.slug())
    }

    fn queue(self, service: Service) -> Queue {
        Queue::notices(&self.destination(service))
    }
}

/// Those of the operator's that are set up, each with the queue of what is to go there.
pub fn destinations(settings: &WorkerSettings) -> Vec<(Service, Queue)> {
    let network = settings.network();
    let usable = SERVICES.into_iter().filter(|service| network.endpoint(*service, false).is_ok());
    usable.map(|service| (service, Audience::Operator.queue(service))).collect()
}

/// The queues of the operator's notices, and of the users'.
pub fn notice_queues(settings: &WorkerSettings) -> Vec<Queue> {
    routes(settings).map(|(audience, service)| audience.queue(service)).collect()
}

fn routes(settings: &WorkerSettings) -> impl Iterator<Item = (Audience, Service)> {
    let own = destinations(settings).into_iter().map(|(service, _)| (Audience::Operator, service));
    own.chain(SERVICES.map(|service| (Audience::Owner, service)))
}

pub async fn serve(worker: &Worker) -> Result<(), BusError> {
    let couriers = routes(&worker.settings).map(|(audience, service)| {
        let courier = Courier { worker: worker.clone(), audience, service, gone: OnceLock::new() };
        // The operator's go one at a time, so that an escalation usually comes before its run's result.
        let slots = if audience == Audience::Owner { USER_SLOTS } else { 1 };
        worker.consume(audience.queue(service), slots, Arc::new(courier))
    });
    try_join_all(couriers).await.map(drop)
}

struct Courier {
    worker: Worker,
    audience: Audience,
    service: Service,
    /// Set once the operator's receiver has said that it wants no more. It is then left alone until a restart.
    gone: OnceLock<String>,
}

impl Handler for Courier {
    async fn handle(&self, message: &Incoming) -> Result<(), Refusal> {
        let news = match news::parse(&message.body) {
            Ok(news) if self.audience == Audience::Owner => news.for_users(),
            Ok(news) => news,
            Err(_) if self.audience == Audience::Owner => return Ok(()),
            Err(problem) => return Err(Refusal::Dead(problem)),
        };
        let (bus, run) = (&self.worker.bus, news.run_id().clone());
        let Some(first) = bus.record_after(RecordKind::Log(&run), 0).await? else { return Ok(()) };
        let first = serde_json::from_slice::<Entry>(&first.body).ok();
        let spec = first.as_ref().and_then(Entry::spec);
        if spec.and_then(|it| it.parent.as_ref()).is_some_and(|it| news::is_routine(&news, it)) {
            return Ok(());
        }
        let owner = spec.and_then(|spec| spec.binding.owner.as_deref());
        let chosen = match (self.audience, owner) {
            (Audience::Operator, _) => None,
            (Audience::Owner, None) => return Ok(()),
            (Audience::Owner, Some(user)) => match bus.destination(user, self.kind()).await? {
                None => return Ok(()),
                chosen => chosen,
            },
        };
        let timestamp = message.stored_at;
        // A run whose log cannot be read may be a user's too.
        let notice = match spec.filter(|_| owner.is_none() || chosen.is_some()) {
            Some(spec) => Notice { timestamp, company: Some(spec.company_name.clone()), news },
            None => match news::without_content(&news, owner) {
                Some(news) => Notice { timestamp, company: None, news },
                None => return Ok(()),
            },
        };
        if let Some(cause) = self.gone.get() {
            return Err(Refusal::Dead(format!("{cause}, and restart the publisher")));
        }
        // The same whenever this is sent, and another for a new run under a deleted one's id.
        let began = first.as_ref().map(|first| first.at.to_rfc3339()).unwrap_or_default();
        let user = owner.filter(|_| chosen.is_some()).unwrap_or_default();
        let id = sha256([user.as_bytes(), began.as_bytes(), &message.body].concat());
        let id = format!("msg_{}", &id[..32]);
        let attempt = Attempt { run, task: TaskId::of(&EXPORTER), number: 1 };
        let offline = spec.is_some_and(|spec| spec.binding.offline);
        let caller = self.worker.caller(&EXPORTER, &attempt, offline);
        let post = async {
            Ok::<_, SetupError>(if self.service == Service::Slack {
                let slack = match &chosen {
                    Some(chosen) => Slack::at(&caller, &chosen.address)?,
                    None => Slack::new(&caller)?,
                };
                // A person who sends a dead letter again has seen that it did not arrive.
                let is_resent =
                    message.subject == self.return_address(message) && !message.is_restored;
                let id = if is_resent { &message.identity } else { &id };
                let workflows = self.worker.settings.workflows;
                let workflow = spec.and_then(|it| workflows.get(it.parameters.workflow.as_str()));
                let noun = workflow.map_or("result", |it| it.description().noun);
                let console = chosen.as_ref().map(|it| it.console.as_str());
                slack.post(id, &wording::of(&notice, noun, console)).await
            } else {
                let webhook = match &chosen {
                    Some(it) => Webhook::at(&caller, &it.address, it.secret.as_deref())?,
                    None => Webhook::new(&caller)?,
                };
                webhook.post(&id, &serde_json::json!(notice).to_string()).await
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
        subjects::notice(&self.audience.destination(self.service), &message.subject)
    }
}

impl Courier {
    fn kind(&self) -> DestinationKind {
        match self.service {
            Service::Slack => DestinationKind::Slack,
            _ => DestinationKind::Webhook,
        }
    }

    fn refusal(&self, ServiceError { kind, message }: ServiceError) -> Refusal {
        // The operator reads this, and a user's receiver may repeat what it was sent.
        let message = match self.audience {
            Audience::Operator => message,
            Audience::Owner => format!("{} {}", self.service, wording::failure(kind)),
        };
        match kind {
            ErrorKind::Gone if self.audience == Audience::Operator => {
                Refusal::Dead(self.gone.get_or_init(|| message).clone())
            }
            ErrorKind::Gone | ErrorKind::Forbidden => Refusal::Dead(message),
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
