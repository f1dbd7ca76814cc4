//! Whether a figure measures what a claim says it does: the whole company's revenue and not a
//! segment's, employees and not customers.

use briefwire_domain::Field;
use briefwire_text::phrases::Words;
use briefwire_text::prose::{self, is_function_word};
use briefwire_text::quantity::Unit;

use super::figure::{Cell, Figure};
use super::{Cited, Verdict};
use crate::names_target;

pub(super) fn check(claimed: &Figure, text: &str, stated: &Figure, cited: &Cited) -> Verdict {
    if let (Some(ours), Some(theirs)) = (counted(claimed.right()), counted(stated.right())) {
        let is_same = ours == theirs || stated.right().contains(ours);
        require!(is_same, Unsupported, "{stated} counts {theirs} in {cited}, not {ours}")?;
    }
    let Some(field) = claimed_field(claimed, cited) else { return Ok(()) };
    // "Revenue from the Gaming segment" names the part, though not before the word.
    let said = prose::stems(text);
    let part = part_named(stated, cited).map(|part| prose::stems(&part)).unwrap_or_default();
    if field == Field::Revenue && part.iter().any(|stem| said.contains(stem)) {
        return Ok(());
    }
    is_of(field, stated, cited)
}

/// What the words after a count say is counted.
pub(super) fn counted(right: &str) -> Option<&'static str> {
    let nouns = pattern!(
        r"(?i)^\+?(?: (?:full-time|part-time|paying|active|monthly|daily|total|retail))* (?:(employees|staff|workers)|(customers|clients)|(users)|(stores|shops)|(countries)|(patents))\b"
    );
    let found = nouns.captures(right)?;
    let classes = ["employees", "customers", "users", "stores", "countries", "patents"];
    classes.into_iter().zip(found.iter().skip(1)).find_map(|(class, noun)| noun.map(|_| class))
}

/// The headline measure that prose gives an amount as, as in "net income was $3 million".
pub(super) fn claimed_field(claimed: &Figure, cited: &Cited) -> Option<Field> {
    if claimed.quantity.unit == Unit::Percent {
        let grows = pattern!(
            r"(?i)\b(?:revenues?|sales) (?:grew|rose|fell|increased|decreased|declined|(?:was|were) (?:up|down))(?: by)? $"
        );
        return (grows.is_match(claimed.left()) && part_named(claimed, cited).is_none())
            .then_some(Field::Revenue);
    }
    if !matches!(claimed.quantity.unit, Unit::Currency(_)) {
        return None;
    }
    let measures = pattern!(
        r"(?i)\b(?:(net (?:income|profit|loss|earnings))|(operating (?:income|profit|loss))|(gross profit)|revenues?|sales)(?: (?:for|in) [^,;$]{{4,40}})? (?:was|were|of|reached|totall?ed|(?:grew|rose|fell|climbed|jumped|increased|decreased|declined)(?: [0-9.]+%)? to)(?: about)? $"
    );
    if pattern!(r"(?i)^ (?:in|of) (?:total )?(?:revenue|sales)\b").is_match(claimed.right()) {
        return Some(Field::Revenue);
    }
    let found = measures.captures(claimed.left())?;
    let fields = [Field::NetIncome, Field::OperatingIncome, Field::GrossProfit];
    let field =
        fields.into_iter().zip(found.iter().skip(1)).find_map(|(field, name)| name.map(|_| field));
    field.or_else(|| part_named(claimed, cited).is_none().then_some(Field::Revenue))
}

/// Whether `stated` is a value of `field`.
pub(super) fn is_of(field: Field, stated: &Figure, cited: &Cited) -> Verdict {
    let income = pattern!(r"net (?:\w+ )?(?:income|earnings|loss|profit)|profit|\blos[st]|earned");
    let staff = pattern!(
        r"employ|people|staff|head ?count|team|work(?:force|ers)|associates|colleagues|person|\bftes?\b"
    );
    let (name, cue) = match field {
        Field::Revenue => ("revenue", pattern!(r"revenue|sales|turnover|top line")),
        Field::NetIncome => ("net income", income),
        Field::OperatingIncome => ("operating income", pattern!(r"operating|operations|ebit\b")),
        Field::GrossProfit => ("gross profit", pattern!(r"gross")),
        Field::OperatingCashFlow => ("operating cash flow", pattern!(r"operati")),
        Field::Cash => ("cash", pattern!(r"cash")),
        Field::Employees => ("a headcount", staff),
        Field::Valuation => ("a valuation", pattern!(r"valu|worth|market cap")),
        _ => return Ok(()),
    };
    let counts_others = counted(stated.right()).is_some_and(|noun| noun != "employees");
    let is_headed = matches!(field, Field::Employees | Field::Valuation);
    let words = match &stated.cell {
        None if field == Field::Employees && counts_others => String::new(),
        None => format!("{} {}", stated.line, cited.wording),
        // "Total" or a company's name says nothing of the measure; then what stands above does.
        Some(Cell { label, headings, .. }) if is_headed || is_neutral(label, cited) => {
            format!("{label} {headings}")
        }
        Some(cell) => cell.label.clone(),
    };
    let is_shown = cue.is_match(&prose::words(&words).collect::<Vec<_>>().join(" "));
    require!(is_shown, Unsupported, "nothing in {cited} shows that {stated} is {name}")?;
    let Some(part) = part_named(stated, cited).filter(|_| field == Field::Revenue) else {
        return Ok(());
    };
    Err(fault!(
        Unsupported,
        "in {cited}, {stated} is not total revenue but that of \"{part}\"; name it"
    ))
}

pub(super) fn is_neutral(label: &str, cited: &Cited) -> bool {
    names_target(cited.checker.target, label)
        || pattern!(r"(?i)^(?:of which )?(?:attributable to )?(?:the )?(?:owners|(?:equity |share|stock)holders)(?: of .*)?$").is_match(label)
        || (!is_brand(label) && prose::words(label).all(|word| describes_whole(&word)))
}

/// A name with a capital inside is one word, whatever its halves mean.
fn is_brand(words: &str) -> bool {
    pattern!(r"^\p{{Lu}}\p{{Ll}}+\p{{Lu}}\p{{Ll}}*$").is_match(words)
}

/// The segment that `words` turn to, as in "In our Devices segment" or "Moving to gaming."
pub(super) fn segment_opened(words: &str) -> Option<&str> {
    let openings = pattern!(
        r"\b(?:[Ii]n|[Ff]or|[Tt]o|[Ww]ith) (?:our|the) ([\pL& -]{{2,40}}?) (?:segment|division)\b|^(?:Now,? |Next,? )?(?i:turning|moving|starting|let me turn|let['’]s turn)(?: now| on)? (?:to|with) (?:our |the )?([\pL& -]{{2,30}})[.,]"
    );
    let no_segment = pattern!(
        r"(?i)result|financ|outlook|guidance|p&l|rest|quarter|year|revenue|sales|number|balance|performance|detail|highlight|income|line|total|company|group|overview|summary|review|business$|growth|slide"
    );
    let found = openings.captures(words)?;
    Some(found.get(1).or(found.get(2))?.as_str()).filter(|name| !no_segment.is_match(name))
}

/// Words that may stand before "revenue" without narrowing it.
fn describes_whole(word: &str) -> bool {
    let general = pattern!(
        r"^(?:total|net|gross|annual|yearly|quarterly|record|consolidated|company|group|overall|global|worldwide|enterprise|operating|gaap|year|quarter|half|fiscal|full|grew|saw|expects?|expecting|anticipates?|forecasts?|projects?|see|raising|initiating|brought|made|says?|said|reports?|shows?|puts?|gives?|(?:m|b|tr)illions?|thousands|s|fy.*|.*[0-9].*)$"
    );
    let narrows = word.is("deferred|unearned|contracted|annualized|annualised|related|based");
    general.is_match(word) || is_function_word(word) || (word.ends_with("ed") && !narrows)
}

/// The segment or kind that narrows the revenue which `figure` is, if one does.
fn part_named(figure: &Figure, cited: &Cited) -> Option<String> {
    let target = cited.checker.target;
    let words = match (figure.cell.as_ref().and_then(|it| it.segment.clone()), figure.label()) {
        (Some(segment), _) => return Some(segment),
        (_, Some(label)) if label.contains(['"', ':']) && !label.ends_with(':') => {
            return Some(pattern!(r"CostOf|Deferred|Liability").find(label)?.as_str().to_owned());
        }
        (_, Some(label)) if is_neutral(label, cited) => return None,
        (_, Some(label))
            if !pattern!(r"(?i)revenue|sales|turnover").is_match(label)
                || pattern!(r"(?i)\bcosts? of|marketing").is_match(label) =>
        {
            return Some(label.to_owned());
        }
        (_, label) => label.unwrap_or(figure.left()),
    };
    let narrowed = pattern!(r"(?i)(?:([\pL0-9&'’.-]+) )?\b(?:revenues?|sales)\b");
    let trailing =
        pattern!(r"(?i)^ (?:in|of) (?:([\pL-]+) )?(?:revenues?|sales)\b").captures(figure.right());
    let found = trailing.filter(|_| figure.is_prose()).or(narrowed.captures_iter(words).last())?;
    let word = found.get(1).map_or("", |word| word.as_str());
    let own_name = Vec::from_iter(prose::words(&format!("{} inc corporation", target.name)));
    let is_general = |part: String| describes_whole(&part) || own_name.contains(&part);
    if names_target(target, word) || word.is("total|consolidated|company|group|enterprise|overall")
    {
        return None;
    } else if is_brand(word) || !prose::words(word).all(is_general) {
        return Some(word.to_owned());
    }
    let opened = segment_opened(words).or_else(|| segment_opened(&figure.nearby[0]));
    opened.filter(|_| figure.is_prose()).map(str::to_owned)
}
