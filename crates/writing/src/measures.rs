//! What a reader calls each measure, and which measures suit which sector.

use briefwire_domain::Field::*;
use briefwire_domain::{Field, Sector};
use briefwire_text::prose::has_word;

use crate::fact_base::FactBase;
use crate::figures::Figure;

/// What a table gives of a measure.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Amount(Field),
    /// Against a year before.
    Growth(Field),
    /// As a share of revenue.
    Margin(Field),
}

impl Shown {
    pub fn field(self) -> Field {
        let (Self::Amount(field) | Self::Growth(field) | Self::Margin(field)) = self;
        field
    }
}

pub struct Measures {
    /// Those that follow the top line and its growth.
    pub results: &'static [Shown],
    pub cash_flows: &'static [Field],
    pub balances: &'static [Field],
    /// On the first page, after the top line and net income.
    pub key: &'static [Field],
}

pub fn of(sector: Sector) -> Measures {
    use Shown::*;
    const OPERATING: [Shown; 4] =
        [Amount(OperatingIncome), Margin(OperatingIncome), Amount(NetIncome), Margin(NetIncome)];
    let ordinary = Measures {
        results: &OPERATING,
        cash_flows: &[OperatingCashFlow, CapitalExpenditure],
        balances: &[Cash, Debt, TotalAssets, Equity],
        key: &[OperatingCashFlow, Cash, Debt],
    };
    match sector {
        Sector::General => Measures {
            results: &[
                Margin(GrossProfit),
                Amount(OperatingIncome),
                Margin(OperatingIncome),
                Amount(NetIncome),
                Margin(NetIncome),
            ],
            cash_flows: &[OperatingCashFlow, CapitalExpenditure, ResearchExpense],
            ..ordinary
        },
        // A bank's cash flow follows its deposits and loans, and says nothing of its health.
        Sector::Bank => Measures {
            results: &[
                Amount(NetInterestIncome),
                Amount(PretaxIncome),
                Amount(NetIncome),
                Growth(NetIncome),
            ],
            cash_flows: &[],
            balances: &[Loans, Deposits, TotalAssets, Equity],
            key: &[TotalAssets, Loans, Deposits],
        },
        Sector::Insurer => Measures {
            results: &[
                Amount(Premiums),
                Amount(PretaxIncome),
                Amount(NetIncome),
                Margin(NetIncome),
            ],
            key: &[Premiums, OperatingCashFlow, TotalAssets],
            ..ordinary
        },
        Sector::RealEstate => Measures {
            results: &[Amount(RentalIncome), Amount(OperatingIncome), Amount(NetIncome)],
            key: &[OperatingCashFlow, Debt, TotalAssets],
            ..ordinary
        },
        Sector::Utility => {
            Measures { key: &[OperatingCashFlow, CapitalExpenditure, Debt], ..ordinary }
        }
    }
}

/// Such as "gross", for a profit that has a margin.
pub fn kind_of_profit(field: Field) -> &'static str {
    match field {
        GrossProfit => "gross",
        OperatingIncome => "operating",
        _ => "net",
    }
}

impl FactBase<'_> {
    /// What a sentence on this figure opens with, such as "Net income" or "Europe revenue".
    pub fn subject(&self, figure: Figure) -> String {
        match figure.qualifier() {
            "" => self.measure(figure.fact.field),
            line if has_word(line, "revenue revenues income fees premiums") => line.to_owned(),
            line => format!("{line} revenue"),
        }
    }

    /// With a capital. The top line goes by the company's own label.
    pub fn measure(&self, field: Field) -> String {
        let name = match field {
            Revenue => {
                let facts = self.facts(field).into_iter().filter(|it| it.qualifier.is_none());
                let labelled = facts.filter(|fact| fact.label.is_some());
                let newest = labelled.max_by_key(|fact| &fact.period);
                return newest.map_or("Revenue".to_owned(), |fact| fact.top_line_name());
            }
            NetIncome => "Net income",
            OperatingIncome => "Operating income",
            GrossProfit => "Gross profit",
            PretaxIncome => "Profit before tax",
            NetInterestIncome => "Net interest income",
            Premiums => "Premiums",
            RentalIncome => "Rental income",
            ResearchExpense => "Research and development",
            OperatingCashFlow => "Operating cash flow",
            CapitalExpenditure => "Capital expenditure",
            Cash => "Cash",
            Debt => "Debt",
            TotalAssets => "Total assets",
            Equity => "Equity",
            Deposits => "Deposits",
            Loans => "Loans",
            Arr => "Annual recurring revenue",
            Valuation => "Valuation",
            TotalFunding => "Funding raised",
            Employees => "Employees",
            Customers => "Customers",
            Users => "Users",
            _ => "The figure",
        };
        name.to_owned()
    }
}
