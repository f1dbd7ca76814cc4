//! The kinds of page that a brief needs, and what sites call them.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Pricing,
    About,
    Product,
    Careers,
    Team,
    Customers,
    Investors,
    Changelog,
    News,
}

impl Kind {
    /// In the order in which a small budget is spent.
    pub const ALL: [Self; 9] = [
        Self::Pricing,
        Self::About,
        Self::Product,
        Self::Careers,
        Self::Team,
        Self::Customers,
        Self::Investors,
        Self::Changelog,
        Self::News,
    ];

    /// The kind that a path's segment, a subdomain or a link's text names, with the rank of that name.
    pub fn named(name: &str) -> Option<(Self, usize)> {
        let name = name.to_lowercase();
        let words = name.split(|c: char| !c.is_alphanumeric() && !"'’".contains(c));
        let is_filler = |word: &&str| {
            matches!(*word, "" | "our" | "the" | "and" | "all" | "see" | "view" | "meet")
        };
        let name =
            words.filter(|word| !is_filler(word)).collect::<String>().replace(['\'', '’'], "");
        Self::ALL.into_iter().find_map(|kind| {
            Some((kind, kind.names().split_whitespace().position(|known| known == name)?))
        })
    }

    /// Without separators, the most telling first.
    fn names(self) -> &'static str {
        match self {
            Self::Pricing => {
                "pricing prices planspricing pricingplans pricingoptions plans price preise tarifs precios"
            }
            Self::About => {
                "about aboutus company whoweare story mission history corporate ueberuns überuns uberuns unternehmen apropos àpropos nosotros"
            }
            Self::Product => {
                "product products platform features solutions services whatwedo howitworks enterprise produkte produits productos"
            }
            Self::Careers => {
                "careers career jobs openroles openpositions openings vacancies joinus workwithus werehiring hiring karriere carrieres carrières empleo"
            }
            Self::Team => {
                "leadership leadershipteam executiveteam executives managementteam team management boardofdirectors founders people"
            }
            Self::Customers => {
                "customers customerstories casestudies successstories clients testimonials kunden"
            }
            Self::Investors => {
                "investors investorrelations investor ir financials financialresults quarterlyresults"
            }
            Self::Changelog => {
                "changelog releasenotes whatsnew productupdates releases updates roadmap"
            }
            Self::News => "newsroom pressreleases newsreleases press news blog",
        }
    }

    /// What a gap calls it; none if its absence is no gap.
    pub fn label(self) -> Option<&'static str> {
        Some(match self {
            Self::Pricing => "pricing",
            Self::About => "about",
            Self::Product => "product",
            Self::Careers => "careers",
            Self::Team => "team",
            Self::Customers => "customers",
            Self::Investors => "investor",
            Self::Changelog => "changelog",
            Self::News => return None,
        })
    }

    /// How many pages of a budget it may take.
    pub fn quota(self, budget: usize) -> usize {
        let in_24 = match self {
            Self::Product => 7,
            Self::Customers | Self::Investors | Self::News => 3,
            _ => 2,
        };
        budget.saturating_mul(in_24).div_ceil(24)
    }
}
