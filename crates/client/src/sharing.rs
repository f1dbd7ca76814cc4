//! Giving other users a run or a company, and taking it back.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_bus::{Bus, BusError, Indexed, NameKey};
use briefwire_engine::Spec;
use briefwire_protocol::{
    Account, Parent, People, Recipient, RunId, Share, Shared, Teams, UserName,
};

use crate::{ClientError, index, people, review};

const MAX_SHARES: usize = 2_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Right {
    Read,
    Edit,
}

/// `right` replaces what the recipient had. None takes it back.
pub async fn set(
    bus: &Bus,
    owner: Option<&str>,
    (what, with): (&Shared, &Recipient),
    right: Option<Right>,
) -> Result<Vec<Share>, ClientError> {
    if right.is_some() && !exists(bus, with).await? {
        let (Recipient::User(name) | Recipient::Team(name)) = with;
        return Err(people::unknown(name.as_str()));
    }
    let at = match what {
        Shared::Run(id) => index::spec_of(bus, id).await?.map(|spec| review::origin(&spec).1),
        _ => None,
    };
    let change = |account: &mut Account| {
        account.owner = owner.map(str::to_owned);
        account.shares.retain(|it| !(it.what.is(what) && it.with == *with));
        let share = |right| Share {
            what: what.clone(),
            with: with.clone(),
            may_edit: right == Right::Edit,
            run_requested_at: at,
        };
        account.shares.extend(right.map(share));
        if account.shares.len() > MAX_SHARES {
            return Err(ClientError::invalid(&format!(
                "the limit is {MAX_SHARES} shares; take some back"
            )));
        }
        Ok(account.shares.clone())
    };
    bus.change_library_record(&Account::key(owner), change).await
}

pub async fn exists(bus: &Bus, recipient: &Recipient) -> Result<bool, BusError> {
    Ok(match recipient {
        Recipient::User(name) => {
            bus.tokens().await?.iter().any(|(_, token)| token.user == *name)
                || bus.library_record::<People>(People::KEY).await?.users.contains_key(name)
        }
        Recipient::Team(name) => {
            bus.library_record::<Teams>(Teams::KEY).await?.0.contains_key(name)
        }
    })
}

pub fn covers(share: &Share, spec: &Spec) -> bool {
    match &share.what {
        Shared::Run(id) => share.run_requested_at.is_some_and(|at| {
            let is_its_brief =
                spec.parent == Some(Parent::Run(id.clone())) && spec.binding.requested_at >= at;
            is_its_brief || review::origin(spec) == (id.clone(), at)
        }),
        Shared::Watchlist => matches!(spec.parent, Some(Parent::Watch(_))),
        company => company.is(&Shared::Company(spec.company_name.clone())),
    }
}

/// What `user` may do with a run. One that draws on others' runs is as closed as those are, even to its owner.
pub async fn right_of(bus: &Bus, user: &UserName, spec: &Spec) -> Result<Option<Right>, BusError> {
    for id in &spec.binding.borrowed {
        // A deleted run's id can be used again.
        let lent = index::spec_of(bus, id)
            .await?
            .filter(|it| it.binding.requested_at <= spec.binding.requested_at);
        match lent {
            Some(lent) if own_or_shared(bus, user, &lent).await?.is_some() => {}
            _ => return Ok(None),
        }
    }
    own_or_shared(bus, user, spec).await
}

async fn own_or_shared(bus: &Bus, user: &UserName, spec: &Spec) -> Result<Option<Right>, BusError> {
    let owner = spec.binding.owner.as_deref();
    if owner == Some(user.as_str()) {
        return Ok(Some(Right::Edit));
    }
    // A version is shared as its first is, which may be a brief of a landscape or of the watchlist.
    let first = match &spec.binding.corrections.first_version {
        Some(id) => {
            index::spec_of(bus, id).await?.filter(|it| review::origin(it) == review::origin(spec))
        }
        None => None,
    };
    right_under(bus, user, owner, |share| first.iter().chain([spec]).any(|it| covers(share, it)))
        .await
}

async fn right_under(
    bus: &Bus,
    user: &UserName,
    owner: Option<&str>,
    applies: impl Fn(&Share) -> bool,
) -> Result<Option<Right>, BusError> {
    let mut account: Account = bus.library_record(&Account::key(owner)).await?;
    account.shares.retain(applies);
    if account.shares.is_empty() {
        return Ok(None);
    }
    let teams: Teams = bus.library_record(Teams::KEY).await?;
    let theirs = account.shares.iter().filter(|share| teams.includes(&share.with, user));
    Ok(theirs.map(|share| if share.may_edit { Right::Edit } else { Right::Read }).max())
}

pub async fn right_to_watchlist(
    bus: &Bus,
    user: &UserName,
    owner: Option<&str>,
) -> Result<Option<Right>, BusError> {
    if owner == Some(user.as_str()) {
        return Ok(Some(Right::Edit));
    }
    right_under(bus, user, owner, |share| share.what == Shared::Watchlist).await
}

/// What the index tells of the runs that a user may see.
pub struct Reach {
    own: NameKey,
    /// By owner.
    shared: BTreeMap<NameKey, SharedRuns>,
}

#[derive(Default)]
struct SharedRuns {
    runs: BTreeSet<RunId>,
    companies: BTreeSet<NameKey>,
}

impl Reach {
    pub async fn of(bus: &Bus, user: &UserName) -> Result<Self, BusError> {
        let teams: Teams = bus.library_record(Teams::KEY).await?;
        let mut shared = BTreeMap::<NameKey, SharedRuns>::new();
        for Account { owner, shares, .. } in bus.library_records("").await? {
            for share in shares.into_iter().filter(|it| teams.includes(&it.with, user)) {
                let theirs = shared.entry(NameKey::of(owner.as_deref())).or_default();
                match share.what {
                    Shared::Run(id) => _ = theirs.runs.insert(id),
                    Shared::Company(name) => {
                        _ = theirs.companies.insert(NameKey::of_company(&name))
                    }
                    Shared::Watchlist => {}
                }
            }
        }
        Ok(Self { own: NameKey::of(Some(user.as_str())), shared })
    }

    /// None if only [`right_of`] can tell.
    pub fn includes(&self, run: &Indexed) -> Option<bool> {
        let shared = self.shared.get(&run.owner);
        if run.owner == self.own || shared.is_some_and(|it| it.companies.contains(&run.company)) {
            return (!run.is_derived).then_some(true);
        }
        let may_be_shared =
            |it: &SharedRuns| run.is_part || run.is_derived || it.runs.contains(&run.run);
        (!shared.is_some_and(may_be_shared)).then_some(false)
    }
}
