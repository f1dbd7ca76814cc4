//! The interview's questions, and which of them each role is asked.

use briefwire_domain::scales;
use briefwire_protocol::Question;

use super::UserRole;

/// What ends the id of a question that follows up on another.
pub const FOLLOW_UP: &str = ".more";

scales! {
    InterviewDomain { Complements, Substitutes, Advantages, ValueChain, Jtbd, Strategy }
}

impl InterviewDomain {
    pub fn title(self) -> &'static str {
        match self {
            Self::Complements => "Partners",
            Self::Substitutes => "Substitutes",
            Self::Advantages => "Advantages",
            Self::ValueChain => "Value chain",
            Self::Jtbd => "Customer jobs",
            Self::Strategy => "Strategy",
        }
    }

    pub fn of_question(id: &str) -> Option<Self> {
        let (name, _) = id.split_once('.')?;
        Self::ALL.iter().copied().find(|domain| briefwire_domain::word(domain) == name)
    }
}

/// `NAME` stands for the company.
pub struct StockQuestion {
    /// It starts with its domain.
    pub id: &'static str,
    /// For someone who works in or for the company.
    pub inside: &'static str,
    /// None where only an insider could know.
    outside: Option<&'static str>,
    why: &'static str,
    fallback: &'static str,
}

const fn ask(
    id: &'static str,
    [inside, outside]: [&'static str; 2],
    [why, fallback]: [&'static str; 2],
) -> StockQuestion {
    let outside = if outside.is_empty() { None } else { Some(outside) };
    StockQuestion { id, inside, outside, why, fallback }
}

/// Within a domain, the most valuable first.
#[rustfmt::skip]
pub static QUESTIONS: [StockQuestion; 26] = [
    ask("complements.partners",
        ["Which partners could NAME least afford to lose?", "From what you have seen, which partners does NAME depend on most?"],
        ["Announcements list every partner and rank none.", "Announced partnerships are used."]),
    ask("complements.trend",
        ["Is each of those relationships getting closer, holding or cooling?", "Have you seen any partner of NAME draw closer or pull away?"],
        ["A cooling partner shows here long before it shows in results.", "Relationships count as stable, with less confidence."]),
    ask("complements.loss",
        ["What would break if a main partner left NAME, or built the same thing itself?", "Could one of its partners turn into a rival of NAME?"],
        ["This is the kind of risk that ends a business line.", "The risk is reported as unknown."]),
    ask("complements.strategic",
        ["Which partnerships shape the plans of NAME, and which could be swapped tomorrow?", ""],
        ["It tells a dependency from a supplier.", "All count as of middling importance."]),
    ask("substitutes.destinations",
        ["When NAME loses a customer, what does that customer use next?", "What do buyers you know choose in place of NAME?"],
        ["The rivals that take customers are often not those that the press names.", "Published comparisons of rivals are used."]),
    ask("substitutes.triggers",
        ["At what moment does a customer of NAME start to look around?", "What have you heard makes customers of NAME look around?"],
        ["Those moments are where the company is exposed.", "Public reviews are used."]),
    ask("substitutes.switching_cost",
        ["How much time, money and effort does it take a customer to leave NAME?", "How hard do you judge it to be to leave NAME?"],
        ["It puts a size on how well customers are held.", "What is published about the industry is used."]),
    ask("substitutes.emerging",
        ["Which newcomer or new way of doing the job worries the leaders of NAME?", "Which newcomer or new way of doing the job could displace NAME?"],
        ["Early threats are too small to show in public data.", "New entrants are looked for in public sources."]),
    ask("advantages.moat",
        ["What do the leaders of NAME think protects it from rivals?", "What do you think protects NAME from rivals?"],
        ["The analysis tests that belief against the evidence.", "It is inferred from how the company presents itself."]),
    ask("advantages.eroding",
        ["Which edge of NAME is wearing thin?", "Where do you see rivals closing the gap on NAME?"],
        ["Companies do not announce a fading advantage.", "Every advantage counts as open to attack."]),
    ask("advantages.unique",
        ["What can NAME do that its rivals have tried to do and could not?", "What does NAME do that you have seen nobody copy?"],
        ["Only what resists copying will last over your horizon.", "Patents and stated capabilities are used."]),
    ask("advantages.cost_to_match",
        ["How long and how much would a rich rival need to draw level with NAME?", "What would it take to draw level with NAME?"],
        ["It is the plainest test of how long a lead lasts.", "What is published about the industry is used."]),
    ask("value_chain.margins",
        ["Which activities earn NAME its best margins?", "Where do you believe NAME really makes its profit?"],
        ["Reported segments hide where the profit is made.", "Reported segments are used."]),
    ask("value_chain.costs",
        ["Where does most of the money at NAME go?", "Which costs weigh most on a business like NAME?"],
        ["The largest costs are where a saving would matter.", "Disclosed costs are used."]),
    ask("value_chain.outsourcing",
        ["What does NAME buy in, what does it do itself, and why?", "What do you know NAME buys in from others?"],
        ["It shows what the company controls and what it only rents.", "Only disclosed outsourcing is reported."]),
    ask("value_chain.core",
        ["Which activities must NAME be best at, and which need only be good enough?", ""],
        ["Investment should follow that line.", "It is inferred from where the company invests."]),
    ask("jtbd.hired_for",
        ["What are customers trying to get done, or to feel, when they choose NAME?", "Why do the customers you know choose NAME?"],
        ["The job defines the market better than the product does.", "Public reviews are used."]),
    ask("jtbd.fired_for",
        ["What makes a customer give up on NAME?", "Why have customers you know given up on NAME?"],
        ["Reasons for leaving are seldom published.", "What is published on churn is used."]),
    ask("jtbd.frustrations",
        ["What annoys customers most, about NAME and its rivals alike?", "What do buyers in the market of NAME complain about most?"],
        ["A complaint that nobody answers is an opening.", "Public complaints are used."]),
    ask("jtbd.pay_more",
        ["For what would customers pay NAME a good deal more?", "For what would buyers pay NAME a good deal more?"],
        ["It shows where prices could rise.", "No room to raise prices is assumed."]),
    ask("jtbd.underserved",
        ["Which customers does NAME serve badly or not at all?", "Which buyers does NAME serve badly or not at all?"],
        ["Growth is cheapest among them.", "Published market research is used."]),
    ask("strategy.position",
        ["Does NAME mean to win on cost, on being different, or in a niche?", "As you see it, does NAME compete on cost, on being different, or in a niche?"],
        ["Marketing often claims another position than the one that is pursued.", "It is inferred from prices and marketing."]),
    ask("strategy.bets",
        ["What is NAME betting on for the next few years?", "What do you expect NAME to bet on in the next few years?"],
        ["The advice must weigh what is already under way.", "What management has said in public is used."]),
    ask("strategy.customer",
        ["Exactly which customer is NAME built for?", "Which customer do you think NAME is built for?"],
        ["A position only means something for a given customer.", "Published descriptions of its customers are used."]),
    ask("strategy.disagreement",
        ["On what do the leaders of NAME disagree?", ""],
        ["Strategies tend to fail along those lines.", "No disagreement is assumed."]),
    ask("strategy.unconstrained",
        ["What would NAME do if money and people were no limit?", ""],
        ["It separates choices from constraints.", "The present course counts as the chosen one."]),
];

impl StockQuestion {
    pub fn domain(&self) -> Option<InterviewDomain> {
        InterviewDomain::of_question(self.id)
    }

    pub fn put_to(&self, role: UserRole, company: &str) -> Question {
        let text = self.outside.filter(|_| !role.is_insider()).unwrap_or(self.inside);
        Question {
            id: self.id.to_owned(),
            text: text.replace("NAME", company),
            why: self.why.to_owned(),
            fallback: self.fallback.to_owned(),
        }
    }
}

impl UserRole {
    pub fn is_insider(self) -> bool {
        matches!(self, Self::Employee | Self::Advisor | Self::Executive)
    }

    /// Its domains, the one that it knows best first, each with the most questions to ask.
    fn agenda(self) -> [(InterviewDomain, usize); 6] {
        use InterviewDomain::*;
        let (domains, depths) = match self {
            Self::Executive => {
                ([Strategy, Advantages, ValueChain, Substitutes, Jtbd, Complements], [5; 6])
            }
            Self::Employee => (
                [Jtbd, Substitutes, ValueChain, Complements, Advantages, Strategy],
                [5, 4, 3, 2, 2, 2],
            ),
            Self::Advisor => (
                [Strategy, Advantages, Substitutes, Jtbd, ValueChain, Complements],
                [3, 2, 2, 2, 2, 1],
            ),
            Self::Investor => (
                [Advantages, ValueChain, Strategy, Substitutes, Complements, Jtbd],
                [4, 2, 2, 2, 1, 1],
            ),
            Self::Competitor => (
                [Substitutes, Jtbd, Advantages, Complements, Strategy, ValueChain],
                [4, 3, 2, 2, 1, 1],
            ),
            Self::Student => {
                ([Strategy, Advantages, Jtbd, Substitutes, Complements, ValueChain], [1; 6])
            }
        };
        std::array::from_fn(|place| (domains[place], depths[place]))
    }

    /// Each domain's first question, then each one's second, so that stopping early costs the least.
    pub fn questions(self) -> Vec<&'static StockQuestion> {
        let of_domain = |(domain, depth)| {
            let fits = move |question: &&StockQuestion| {
                question.domain() == Some(domain)
                    && (self.is_insider() || question.outside.is_some())
            };
            QUESTIONS.iter().filter(fits).take(depth).enumerate()
        };
        let mut ranked: Vec<_> = self.agenda().into_iter().flat_map(of_domain).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, question)| question).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_interview_adapts_to_the_role() {
        let asked = |role: UserRole| {
            Vec::from_iter(role.questions().iter().map(|it| it.put_to(role, "Acme").text))
        };
        let interviews: BTreeSet<_> = UserRole::ALL.iter().map(|role| asked(*role)).collect();
        assert_eq!(interviews.len(), UserRole::ALL.len());
        let inside_only = "On what do the leaders of Acme disagree?".to_owned();
        assert!(asked(UserRole::Executive).contains(&inside_only));
        assert!(!asked(UserRole::Investor).contains(&inside_only));
        assert_eq!(asked(UserRole::Executive).len(), QUESTIONS.len());
    }

    #[test]
    fn every_role_opens_with_one_question_of_each_domain() {
        for role in UserRole::ALL {
            let first: BTreeSet<_> =
                role.questions().iter().take(6).flat_map(|q| q.domain()).collect();
            assert_eq!(first.len(), 6, "{role:?}");
        }
    }
}
