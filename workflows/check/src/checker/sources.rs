//! The memo, and apart from it all that it is checked against.

use briefwire_domain::{Evidence, SectionId, SourceId, Target};
use briefwire_evidence::{Entry, Library};
use briefwire_gather::{gap, load};
use briefwire_protocol::{Dossier, FailureClass, HOW_TO_GIVE_SOURCES, StoredSource};
use briefwire_runtime::{Task, TaskError};

use crate::types::CheckTask;

pub struct Sources {
    pub memo: Entry,
    pub library: Library,
    /// What the earlier run quoted. Some of it stands in data files that no search covers.
    pub quoted: Vec<Evidence>,
    pub dossier: Dossier,
}

impl Sources {
    pub async fn load(
        task: &Task,
        CheckTask { dossier, parameters }: &CheckTask,
    ) -> Result<Self, TaskError> {
        let mut dossier: Dossier = task.load(dossier).await?;
        let (memo, given): (Vec<_>, Vec<_>) = std::mem::take(&mut dossier.sources)
            .into_iter()
            .partition(|it| it.source.id == SourceId::new(1));
        let causes = |dossier: &Dossier| {
            Vec::from_iter(dossier.gaps.iter().take(10).map(|it| it.reason.clone()))
        };
        let Some(memo) = load(task, &memo).await?.pop() else {
            let cause = causes(&dossier).into_iter().next().unwrap_or_default();
            return Err(TaskError::new(
                FailureClass::Input,
                format!("there is no memo to check. {cause}"),
            ));
        };
        let (mut quoted, mut target) =
            (Vec::new(), Target { name: "the company".to_owned(), ..Target::default() });
        if let Some(earlier) = &parameters.earlier {
            let draft = task.load_report(&earlier.paper).await?.draft;
            dossier.sources = task.load::<Vec<StoredSource>>(&earlier.sources).await?;
            quoted.extend(draft.claims.into_iter().flat_map(|claim| claim.evidence));
            target = draft.target;
        }
        if !parameters.names_a_company
            || briefwire_evidence::is_target(&target, &dossier.target.name)
        {
            dossier.target = target;
        }
        let last = dossier.sources.iter().filter_map(|it| it.source.id.number()).max().unwrap_or(0);
        for (mut stored, number) in given.into_iter().zip(last + 1..) {
            stored.source.id = SourceId::new(number);
            if dossier.sources.iter().all(|known| known.source.sha256 != stored.source.sha256) {
                dossier.sources.push(stored);
            }
        }
        // A memo that lies in the folder of its sources would support itself.
        for copy in dossier.sources.extract_if(.., |it| it.source.sha256 == memo.source.sha256) {
            dossier.gaps.push(gap(
                SectionId::Appendix,
                format!("{} is the memo itself, and is no source", copy.source.name),
            ));
        }
        if dossier.sources.is_empty() {
            let (name, causes) = (&memo.source.name, causes(&dossier).join(" "));
            let problem = format!(
                "there is nothing to check {name} against, apart from itself. {causes} {HOW_TO_GIVE_SOURCES}"
            );
            return Err(TaskError::new(FailureClass::Input, problem));
        }
        let library = Library::new(dossier.target.clone(), load(task, &dossier.sources).await?);
        Ok(Self { memo, library, quoted, dossier })
    }
}
