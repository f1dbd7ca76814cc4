//! The town and region in a postal address.

use briefwire_text::names::is_legal_form;
use briefwire_text::pattern;
use briefwire_text::phrases::Words;
use briefwire_text::prose::is_among;

use crate::draft::title_case;

const STATES: &str = "Alabama,Alaska,Arizona,Arkansas,California,Colorado,Connecticut,Delaware,\
    District of Columbia,Florida,Georgia,Hawaii,Idaho,Illinois,Indiana,Iowa,Kansas,Kentucky,\
    Louisiana,Maine,Maryland,Massachusetts,Michigan,Minnesota,Mississippi,Missouri,Montana,\
    Nebraska,Nevada,New Hampshire,New Jersey,New Mexico,New York,North Carolina,North Dakota,Ohio,\
    Oklahoma,Oregon,Pennsylvania,Puerto Rico,Rhode Island,South Carolina,South Dakota,Tennessee,\
    Texas,Utah,Vermont,Virginia,Washington,West Virginia,Wisconsin,Wyoming,Alberta,\
    British Columbia,Manitoba,New Brunswick,Newfoundland,Nova Scotia,Ontario,Quebec,Québec,\
    Saskatchewan,New South Wales,Queensland,South Australia,Tasmania,Victoria,Western Australia";
const STATE_CODES: &str = "AL AK AZ AR CA CO CT DC D.C DE FL GA HI ID IL IN IA KS KY LA ME MD MA \
    MI MN MS MO MT NE NV NH NJ NM NY N.Y NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY AB \
    BC MB NB NS ON QC SK NSW VIC QLD TAS ACT SA";
const COUNTRIES: &str = "Argentina,Australia,Austria,Bahamas,Bangladesh,Belgium,Bermuda,Brazil,\
    Bulgaria,Canada,Cayman Islands,Chile,China,Colombia,Croatia,Cyprus,Czech Republic,Czechia,\
    Denmark,Egypt,England,Estonia,Finland,France,Germany,Ghana,Greece,Guernsey,Hong Kong,Hungary,\
    Iceland,India,Indonesia,Ireland,Israel,Italy,Japan,Jersey,Kenya,Korea,Kuwait,Latvia,Lithuania,\
    Luxembourg,Malaysia,Malta,Mexico,Monaco,Morocco,Netherlands,New Zealand,Nigeria,Norway,\
    Pakistan,Panama,People’s Republic of China,People's Republic of China,Peru,Philippines,Poland,\
    Portugal,Qatar,Republic of Korea,Romania,Saudi Arabia,Scotland,Singapore,Slovenia,South Africa,\
    South Korea,Spain,Sri Lanka,Sweden,Switzerland,Taiwan,Thailand,Turkey,Türkiye,UAE,UK,U.K,\
    Ukraine,United Arab Emirates,United Kingdom,United States,Uruguay,US,U.S,USA,Vietnam,Wales";
/// Words that end the name of a street or a building.
const STREETS: &str = "street st avenue ave way road rd drive dr boulevard blvd parkway pkwy \
    expressway highway hwy freeway lane circle court place plaza square center centre tower towers \
    house building floor fl level suite ste unit box point campus estate terrace row quay mall \
    loop trail pike turnpike complex marg nagar";
const ALSO_TOWNS: &str = "new york|washington|singapore|hong kong|luxembourg|monaco|victoria";
const DIRECTIONS: &str = "north south east west n s e w ne nw se sw";

fn is_in(name: &str, list: &str) -> bool {
    let name = name.trim_end_matches('.');
    let name = name.strip_prefix("The ").or(name.strip_prefix("the ")).unwrap_or(name);
    list.split(',').any(|listed| listed.eq_ignore_ascii_case(name))
}

fn is_state(name: &str) -> bool {
    is_in(name, STATES) || (!name.contains(char::is_lowercase) && is_among(name, STATE_CODES))
}

/// Whether `name` is a country, or a state of the United States, Canada or Australia.
pub(crate) fn is_region(name: &str) -> bool {
    is_state(name) || is_in(name, COUNTRIES)
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Place {
    /// "Boise, Idaho".
    pub name: String,
    /// Whether it ends with a known state or country.
    pub has_region: bool,
}

/// The first place in `address`, without its street and postcode.
pub(crate) fn place(address: &str) -> Option<Place> {
    let mut towns: Vec<String> = Vec::new();
    let parts = address.split([',', ';', '\n', '|', '•']).flat_map(|part| part.split(" - "));
    let mut parts = parts.map(str::trim).filter(|part| !part.is_empty()).peekable();
    while let Some(part) = parts.next() {
        let all: Vec<&str> = part.split_whitespace().collect();
        let words = without_street(&all);
        if words.len() < all.len() {
            towns.clear();
        }
        // Two addresses side by side: "Ohio 43004 Akron" ends at the first one's postcode.
        let zip = (1..words.len()).find(|&at| {
            words[at].len() >= 5 && words[at].starts_with(|c: char| c.is_ascii_digit())
        });
        let is_state_first = zip.filter(|&at| is_state(&words[..at].join(" ")));
        let words = without_postcode(&words[..is_state_first.unwrap_or(words.len())]);
        // "Mattoon Illinois" and "Sydney NSW 2000" have no comma before their state.
        let at = (0..words.len()).find(|&at| is_region(&words[at..].join(" ")));
        // In "Ontario, California" a region's name is a town's.
        let opens_state =
            |next: &&str| is_state(next.trim_end_matches(|c: char| !c.is_alphabetic()));
        let at =
            at.filter(|at| *at > 0 || !towns.is_empty() || !parts.peek().is_some_and(opens_state));
        let (town, region) = words.split_at(at.unwrap_or(words.len()));
        let (town, region) = (town.join(" "), region.join(" "));
        let is_town = town.starts_with(char::is_uppercase)
            && !town.split(' ').any(is_legal_form)
            && !town.has("prefecture|province|canton|district|industrial|business");
        towns.extend(is_town.then(|| title_case(&town)));
        match region.as_str() {
            "" => {}
            // "New York" and "Singapore" are towns where no other stands before them.
            _ if towns.is_empty() => {
                towns.extend(region.is(ALSO_TOWNS).then(|| title_case(&region)))
            }
            _ => {
                let count = if is_state(&region) { 1 } else { 2 };
                towns.drain(..towns.len().saturating_sub(count));
                let is_code = region.len() <= 4 && !region.contains(char::is_lowercase);
                let region = if is_code { region } else { title_case(&region) };
                towns.push(region.trim_start_matches("The ").trim_start_matches("the ").to_owned());
                towns.dedup_by(|region, town| region == town && !is_state(region));
                return Some(Place { name: towns.join(", "), has_region: true });
            }
        }
    }
    let name = towns.split_off(towns.len().saturating_sub(2)).join(", ");
    (!name.is_empty()).then(|| Place { has_region: is_region(&name), name })
}

/// The capitalised words and numbers that open `text`, as far as they can be an address.
pub(crate) fn address_at(text: &str) -> &str {
    let address = pattern!(
        r"^(?:(?:Republic of|[\p{{Lu}}0-9][^\s;(]*|boulevard|avenue|rue|upon|de|du|des|la|am|[-–]),?\s*)+"
    );
    let words = address.find(text.past(",|the").head(200)).map_or("", |found| found.as_str());
    words.until("tel|telephone|phone|fax|email|e-mail|website|cin").short_of(".|,|de|am")
}

/// What is left of a part of an address after its street. A number at its start or end makes it
/// all street, unless the number is a postcode.
fn without_street<'a, 'w>(words: &'a [&'w str]) -> &'a [&'w str] {
    let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
    let digits = |word: &str| word.matches(|c: char| c.is_ascii_digit()).count();
    let ends_street = |at: &usize| {
        let is_saint = is_among(words[*at], "st") && *at == 0;
        // "Kansas City", "High Point" and "Overland Park" are towns.
        is_among(words[*at], STREETS)
            && !is_saint
            && (words.iter().any(has_digit) || !is_among(words[*at], "point"))
    };
    match (0..words.len()).rfind(ends_street) {
        Some(at) => {
            let rest = &words[at + 1..];
            let skipped =
                rest.iter().take_while(|word| has_digit(word) || is_among(word, DIRECTIONS));
            &rest[skipped.count()..]
        }
        None => {
            let is_house = |word: &str| {
                word.is("one|two")
                    || (word.starts_with(|c: char| c.is_ascii_digit()) && digits(word) < 4)
            };
            match words {
                [first, next, ..] if is_house(first) && !has_digit(next) => &[],
                [.., name, last] if is_house(last) && !has_digit(name) => &[],
                _ => words,
            }
        }
    }
}

fn without_postcode<'w>(words: &[&'w str]) -> Vec<&'w str> {
    let is_code = |at: usize| {
        let has_digit = |word: &str| word.contains(|c: char| c.is_ascii_digit());
        // A Dutch postcode ends with two letters, before its town.
        let follows_digits =
            at == 1 && has_digit(words[0]) && words[1].len() == 2 && words.len() > 2;
        has_digit(words[at]) || follows_digits || !words[at].contains(char::is_alphabetic)
    };
    (0..words.len()).filter(|&at| !is_code(at)).map(|at| words[at]).collect()
}
