//! What a new run takes from its owner's library.

use briefwire_bus::{Bus, BusError};
use briefwire_client::{companies, copy};
use briefwire_office::HouseStyle;
use briefwire_protocol::{
    Account, BlobRef, BriefRequest, Corrections, OurCompany, RequestError, RunId,
};
use briefwire_runtime::{AdmitError, Workflow};

/// Gives a request with no profile or no style the saved one.
pub async fn add_saved(
    bus: &Bus,
    (owner, run): (Option<&str>, &RunId),
    workflow: &dyn Workflow,
    request: &mut BriefRequest,
) -> Result<(), BusError> {
    let lacks_profile = request.our_company.is_none() && workflow.takes_the_saved_profile();
    let lacks_style = request.styles.len() < 2 && workflow.takes_a_style();
    if !lacks_profile && !lacks_style {
        return Ok(());
    }
    let Account { profile, styles, .. } = bus.library_record(&Account::key(owner)).await?;
    if lacks_profile {
        request.our_company = profile.map(OurCompany::Text);
    }
    if lacks_style {
        let styles = companies::styles_besides(styles, &request.styles);
        let saved = BriefRequest { styles, ..BriefRequest::default() };
        copy::uploads(bus, &saved, &RunId::of_library(owner), run).await?;
        request.styles.extend(saved.styles);
    }
    Ok(())
}

/// Adds the company's documents to a request. Gives those alone, and the corrections that hold.
pub async fn add_documents(
    bus: &Bus,
    owner: Option<&str>,
    request: &mut BriefRequest,
) -> Result<(BriefRequest, Corrections), BusError> {
    let mut file = companies::file(bus, owner, &request.company_name).await?;
    file.documents.retain(|kept| request.documents.iter().all(|given| given.name != kept.name));
    request.documents.extend(file.documents.clone());
    let added = BriefRequest { documents: file.documents, ..BriefRequest::default() };
    Ok((added, Corrections { standing: file.corrections, ..Corrections::default() }))
}

/// A style that cannot be used is refused now, and not after the work is paid for.
pub async fn checked_styles(
    bus: &Bus,
    run: &RunId,
    request: &BriefRequest,
) -> Result<Vec<BlobRef>, AdmitError> {
    let mut blobs = Vec::new();
    for (name, blob) in request.styles.iter().filter_map(|it| Some((&it.name, it.upload.clone()?)))
    {
        let refusal = |problem| RequestError::new("styles", format!("{name}: {problem}"));
        match bus.get_bytes(run, &blob).await {
            Err(error) if error.is_transient() => return Err(error.into()),
            Err(_) => {
                return Err(
                    refusal("it was not uploaded; upload it under this run".to_owned()).into()
                );
            }
            Ok(bytes) => HouseStyle::default().add(&bytes).map_err(refusal)?,
        }
        blobs.push(blob);
    }
    Ok(blobs)
}
