//! What the registries hold on the company that was settled.

mod abroad;
mod crunchbase;
pub(crate) mod filings;
mod on_demand;
mod record;
mod sec;
mod wikimedia;

use briefwire_domain::Target;
use briefwire_gather::Gathered;
use briefwire_protocol::Tool;
use briefwire_providers::registries::{
    CompaniesHouse, Crunchbase, Gleif, Sec, Wikidata, Wikipedia, XbrlFilings,
};
use briefwire_providers::{Caller, ErrorKind, Service, ServiceError};
use briefwire_runtime::{Task, TaskError};
pub use filings::annual_report;
pub use on_demand::Filings;

use crate::identity::Company;

/// The clients that the run may use, and what they have given so far.
pub struct Registries {
    pub sec: Option<Sec>,
    pub wikidata: Option<Wikidata>,
    wikipedia: Option<Wikipedia>,
    pub crunchbase: Option<Crunchbase>,
    pub gleif: Option<Gleif>,
    pub xbrl_filings: Option<XbrlFilings>,
    pub companies_house: Option<CompaniesHouse>,
    pub gathered: Gathered,
    /// Those that failed at least once, whose silence therefore proves nothing.
    failed: Vec<Service>,
}

impl Registries {
    pub fn new(caller: &Caller) -> Self {
        let mut gathered = Gathered::default();
        Self {
            sec: gathered.client(Service::Sec, Sec::new(caller)),
            wikidata: gathered.client(Service::Wikidata, Wikidata::new(caller)),
            wikipedia: gathered.client(Service::Wikipedia, Wikipedia::new(caller)),
            crunchbase: gathered.client(Service::Crunchbase, Crunchbase::new(caller)),
            gleif: gathered.client(Service::Gleif, Gleif::new(caller)),
            xbrl_filings: gathered.client(Service::XbrlFilings, XbrlFilings::new(caller)),
            companies_house: gathered.client(Service::CompaniesHouse, CompaniesHouse::new(caller)),
            gathered,
            failed: Vec::new(),
        }
    }

    /// With no company, it only says which registries do not know the name.
    pub async fn gather(
        mut self,
        task: &Task,
        company: Option<&Company>,
        target: &mut Target,
    ) -> Result<Gathered, TaskError> {
        let identity = company.map(|company| company.identity.clone()).unwrap_or_default();
        let item = company.and_then(|company| company.item.as_ref());
        let without_entry = [
            (Service::Sec, self.sec.is_some() && identity.cik.is_none()),
            (Service::Wikidata, self.wikidata.is_some() && item.is_none()),
            (Service::Crunchbase, self.crunchbase.is_some() && identity.crunchbase_id.is_none()),
        ];
        for (service, lacks) in without_entry {
            if lacks && !self.failed.contains(&service) {
                self.gathered.note(format!("No entry for {} was found in {service}", target.name));
            }
        }
        let is_unset = matches!(
            task.caller().endpoint(Service::Crunchbase),
            Err(briefwire_providers::EndpointError::Unset { .. })
        );
        if is_unset && target.crunchbase_id.is_some() && identity.crunchbase_id.is_none() {
            self.gathered.note("The Crunchbase id was not used; set CRUNCHBASE_API_KEY");
        }
        if let Some(cik) = identity.cik {
            sec::gather(&mut self, task, cik, &identity.name, target).await?;
        } else {
            abroad::gather(&mut self, task, &identity, target).await?;
        }
        if let Some(item) = item {
            wikimedia::gather(&mut self, task, item, &target.name).await?;
        }
        if let Some(id) = &identity.crunchbase_id {
            crunchbase::gather(&mut self, task, id, &target.name).await?;
        }
        Ok(self.gathered)
    }

    /// Says why the service gave nothing, in the place of "no entry was found".
    pub fn explain(&mut self, service: Service, reason: String) {
        self.failed.push(service);
        self.gathered.note(reason);
    }

    /// The answer, or none with a gap. A service that turns us away is not asked again.
    pub fn answer<T>(
        &mut self,
        service: Service,
        what: &str,
        answer: Result<T, ServiceError>,
    ) -> Result<Option<T>, TaskError> {
        if let Err(error) = &answer {
            self.failed.push(service);
            // Being down caps the financial section's confidence, which an encyclopedia should not.
            let tool = match service {
                Service::Sec => Some(Tool::Registries),
                Service::Crunchbase => Some(Tool::Crunchbase),
                _ => None,
            };
            let tool = tool.filter(|tool| !self.gathered.down.contains(tool));
            self.gathered.down.extend(tool);
            if matches!(
                error.kind,
                ErrorKind::Unauthorised | ErrorKind::Quota | ErrorKind::Throttled
            ) {
                match service {
                    Service::Sec => self.sec = None,
                    Service::Crunchbase => self.crunchbase = None,
                    Service::Wikidata => self.wikidata = None,
                    Service::Gleif => self.gleif = None,
                    Service::CompaniesHouse => self.companies_house = None,
                    _ => {}
                }
            }
        }
        self.gathered.answer(what, answer)
    }

    /// As [`Self::answer`], for what ought to exist: its absence is a gap too.
    pub fn expected<T>(
        &mut self,
        service: Service,
        what: &str,
        answer: Result<Option<T>, ServiceError>,
    ) -> Result<Option<T>, TaskError> {
        let answer = self.answer(service, what, answer)?;
        if let Some(None) = answer {
            self.gathered.note(format!("{what} was not found in {service}"));
        }
        Ok(answer.flatten())
    }
}
