//! Analysts' words, and what documents print for them.

use briefwire_tables::StatementKind::{self, BalanceSheet, CashFlows, Income};
use briefwire_text::phrases::Phrases;

#[rustfmt::skip]
pub(super) const STATEMENT_NAMES: [(StatementKind, Phrases); 3] = [
    (Income, "income statement|income statements|statement of income|statements of income|statement of operations|\
        statements of operations|statement of earnings|statements of earnings|p&l|profit and loss|profit or loss"),
    (BalanceSheet, "balance sheet|balance sheets|statement of financial position|statement of financial condition"),
    (CashFlows, "cash flow statement|cash flow statements|statement of cash flows|statements of cash flows|statement of cash flow"),
];

/// What people ask for; what is printed for it, or what it is calculated from; and the statements that have that.
#[rustfmt::skip]
pub(super) const GLOSSARY: &[(Phrases, Phrases, &[StatementKind])] = &[
    // Results
    ("revenue|revenues|sales|turnover|top line|topline|top-line", "net revenues|net sales", &[Income]),
    ("cogs|cost of goods sold|cost of sales|cost of revenue", "cost of sales|cost of revenue|cost of products sold", &[Income]),
    ("gross margin|gross margins|gross profit", "gross profit|gross margin|cost of sales", &[Income]),
    ("operating margin|operating margins|operating income|operating profit|ebit", "operating income|operating profit|income from operations", &[Income]),
    ("net income|net profit|net earnings|net margin|profit margin|bottom line|profitability|profitable", "net income|net earnings|profit for the year", &[Income]),
    ("eps|earnings per share", "diluted earnings per share|eps", &[Income]),
    ("ebitda", "operating income|depreciation and amortization", &[]),
    ("sg&a|opex|overheads", "selling general and administrative|operating expenses", &[Income]),
    ("r&d", "research and development", &[Income]),
    ("interest coverage|interest cover|interest expense", "interest expense|finance costs", &[Income]),
    ("tax rate", "effective tax rate|provision for income taxes", &[Income]),
    ("restructuring", "restructuring charges", &[Income]),
    ("nii|nim", "net interest income|net interest margin", &[Income]),
    // Position
    ("total assets|liabilities|shareholders' equity|stockholders' equity|goodwill", "", &[BalanceSheet]),
    ("quick ratio|acid test|current ratio|working capital|liquidity", "total current assets|total current liabilities", &[BalanceSheet]),
    ("inventory|inventories", "inventories", &[BalanceSheet]),
    ("receivable|receivables|ar|dso", "accounts receivable|trade receivables", &[BalanceSheet]),
    ("payable|payables|ap|dpo", "accounts payable|trade payables", &[BalanceSheet]),
    ("pp&e|ppe|ppne|fixed asset|fixed assets", "property plant and equipment net", &[BalanceSheet]),
    ("debt|borrowings|leverage|gearing", "long-term debt|borrowings", &[BalanceSheet]),
    ("cash equivalents|cash balance|cash position", "cash and cash equivalents", &[BalanceSheet]),
    ("book value|net asset value|net worth|nav", "book value per share|total equity", &[BalanceSheet]),
    // Cash flows
    ("capex|capital expenditure|capital expenditures|capital spending", "capital expenditures|purchases of property plant and equipment", &[CashFlows]),
    ("free cash flow|free cashflow|fcf", "free cash flow|net cash provided by operating activities|capital expenditures", &[CashFlows]),
    ("cash flow|cash flows|cashflow|ocf|cash from operations|operating activities|investing activities|financing activities", "net cash provided by operating activities", &[CashFlows]),
    ("d&a|depreciation", "depreciation and amortization", &[CashFlows]),
    ("dividend|dividends|payout|retention ratio", "dividends paid|dividend per share", &[CashFlows]),
    ("buyback|buybacks|buy back|repurchase|repurchases", "repurchases of common stock|share repurchase program", &[CashFlows]),
    // Ratios across statements
    ("roa|return on assets|asset turnover", "total assets|net income", &[Income, BalanceSheet]),
    ("roe|return on equity|roic|roce|return on capital", "total equity|net income", &[Income, BalanceSheet]),
    ("inventory turnover|dio|dpo|dso|cash conversion cycle", "cost of sales", &[Income, BalanceSheet]),
    ("capital intensive|capital-intensive|capital intensity", "property plant and equipment|capital expenditures|total assets", &[Income, BalanceSheet, CashFlows]),
    // The business
    ("growth|grow|grew|growing", "increased|change", &[]),
    ("drove|driver|drivers|caused|reason|reasons", "primarily due to|driven by|partially offset", &[]),
    ("guidance|outlook|forecast|expect|expected|expects", "guidance|outlook|expects", &[]),
    ("m&a|acquisition|acquisitions|takeover|bought", "acquisitions|acquired|divestitures", &[]),
    ("organic|like-for-like|like for like|same-store|same store", "organic|comparable", &[]),
    ("fx|forex|exchange rate|exchange rates", "foreign currency|constant currency", &[]),
    ("geography|geographies|geographic|region|regions|regional|countries", "geographic|region|international", &[]),
    ("segment|segments|division|divisions|business unit|business units", "segment results|reportable segments", &[]),
    ("industry|what does|line of business|products and services", "business overview|we are a leading|we provide", &[]),
    ("competitor|competitors|rival|rivals", "competition|compete|competitors", &[]),
    ("major customers|main customers|primary customers|largest customer|customer concentration", "customers accounted for|significant customers", &[]),
    ("lawsuit|lawsuits|litigation|legal|sued", "legal proceedings|litigation|lawsuit", &[]),
    ("headcount|staff|workforce", "employees", &[]),
    ("ceo", "chief executive officer", &[]),
    ("cfo", "chief financial officer", &[]),
    ("spin off|spin-off|spinoff|spinning off|demerger|divest|divestment", "separation|spin-off|divestiture", &[]),
    ("agm|shareholder vote|shareholder meeting", "annual meeting|votes for against", &[]),
    ("backlog|rpo|order book", "backlog|remaining performance obligations", &[]),
    ("arr", "annual recurring revenue", &[]),
    ("usa|domestic", "united states|domestic", &[]),
    // Periods
    ("q1", "first quarter", &[]),
    ("q2", "second quarter", &[]),
    ("q3", "third quarter", &[]),
    ("q4", "fourth quarter", &[]),
    ("h1|first half", "six months", &[]),
];
