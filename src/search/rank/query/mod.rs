//! Parsing a query into its concepts, the terms that stand for each, and its kind.

mod clues;
mod lexicon;
mod quotes;
mod report;
mod requests;

use anyhow::{Result, ensure};

pub use clues::{Mention, MentionedPath};
pub use quotes::{Quotes, Triple};

use crate::index::Role;
use crate::text::words;

const LONGEST: usize = 200_000;
const MOST_CONCEPTS: usize = 150;
const MOST_RELATED: usize = 6;
/// A query is a report in part from the first number of words, and wholly from the second.
const REPORT_WORDS: (f32, f32) = (20.0, 40.0);
/// How much more a report's title counts than its body.
const TITLE_WEIGHT: f32 = 2.0;

pub struct Query {
    pub concepts: Vec<Concept>,
    pub mentions: Vec<Mention>,
    pub places: Vec<MentionedPath>,
    pub phrases: Vec<String>,
    pub quotes: Quotes,
    pub asked_roles: Vec<Role>,
    /// The query is one identifier.
    pub is_name: bool,
    /// From 0 for a question to 1 for a bug report.
    pub report_share: f32,
    pub word_count: usize,
    pub stop_word_share: f32,
}

/// One word or part of a word, or two neighbours written as one.
pub struct Concept {
    /// In lower case.
    pub word: String,
    pub terms: Vec<Term>,
    pub weight: f32,
    /// 1 in a report's title or at the start of a question, and less further on.
    pub lead: f32,
    pub form: Form,
    count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Word,
    /// An identifier of several words.
    Compound,
    /// Neighbouring words, which the code may join.
    Pair,
}

pub struct Term {
    pub text: String,
    /// How surely it stands for the concept.
    pub trust: f32,
    /// The term is a synonym or a related word, and not a spelling of the query's own.
    pub is_related: bool,
}

/// A word of the query.
struct Word<'a> {
    text: &'a str,
    lower: String,
    at: usize,
    is_stop: bool,
}

impl Query {
    pub fn parse(text: &str) -> Result<Self> {
        ensure!(
            text.len() <= LONGEST,
            "the query is over the limit of {LONGEST} bytes. Send its title and key parts."
        );
        let whole = report::without_comments(text);
        let (whole, text) = (whole.trim(), &report::distilled(whole.trim()));
        let mut words = Vec::new();
        words::for_each_word(text, |word| {
            let (lower, at) = (word.to_lowercase(), word.as_ptr().addr() - text.as_ptr().addr());
            words.push(Word { text: word, is_stop: lexicon::is_stop_word(&lower), lower, at });
        });
        // A script without spaces yields each character and each pair: about four for one word.
        let unspaced = words.iter().filter(|word| word.text >= "\u{3000}").count();
        let word_count = words.len() - unspaced + unspaced / 4;
        let stop_word_share =
            words.iter().filter(|word| word.is_stop).count() as f32 / words.len().max(1) as f32;
        if words.iter().all(|word| word.is_stop) {
            words.iter_mut().for_each(|word| word.is_stop = false);
        }
        let length = word_count as f32 + if text.contains('\n') { REPORT_WORDS.0 } else { 0.0 };
        let report_share =
            ((length - REPORT_WORDS.0) / (REPORT_WORDS.1 - REPORT_WORDS.0)).clamp(0.0, 1.0);
        let is_short = report_share < 0.5;
        let title_end = text.floor_char_boundary(text.find('\n').unwrap_or(text.len()).min(160));
        let mut starts: Vec<usize> =
            words.iter().filter(|word| !word.is_stop).map(|word| word.at).collect();
        starts.sort_unstable();
        let lead_at = |at: usize| match is_short {
            true => 1.0 / (1.0 + 0.5 * starts.partition_point(|&start| start < at) as f32),
            false => f32::from(at < title_end),
        };
        Ok(Self {
            concepts: concepts(&words, &lead_at, is_short),
            mentions: clues::mentions(text, lead_at, is_short),
            places: clues::places(whole),
            phrases: clues::phrases(text, is_short),
            quotes: if report_share > 0.0 { Quotes::of(text) } else { Quotes::default() },
            asked_roles: if is_short { requests::asked_roles(text) } else { Vec::new() },
            is_name: text.chars().all(|it| it.is_ascii_graphic() || clues::is_cased_or_digit(it)),
            report_share,
            word_count,
            stop_word_share,
        })
    }

    /// Names and reports are found by their words, so they are not worth embedding.
    pub fn uses_vectors(&self) -> bool {
        !self.is_name && self.report_share < 1.0
    }
}

fn concepts(words: &[Word], lead_at: &dyn Fn(usize) -> f32, is_short: bool) -> Vec<Concept> {
    let mut all = Concepts::default();
    for (index, word) in words.iter().enumerate() {
        let lead = lead_at(word.at);
        // A report's body gets no related words, because so many would only add noise.
        let expands = is_short || lead > 0.0;
        let parts: Vec<String> = words::parts(word.text).map(str::to_lowercase).collect();
        if !word.is_stop {
            for part in parts.iter().filter(|part| part.len() > 1) {
                let concept = all.add(part, Form::Word, lead);
                if parts.len() == 1 && lexicon::is_vague(part) {
                    concept.weight = 0.4;
                } else if parts.len() > 1 && lexicon::is_stop_word(part) {
                    concept.weight = 0.3;
                }
                if expands {
                    concept.expand(part);
                }
            }
            if parts.len() > 1 {
                all.add(&parts.concat(), Form::Compound, lead).weight = 0.8;
            }
        }
        let Some(next) = words.get(index + 1).filter(|_| expands && word.text.is_ascii()) else {
            continue;
        };
        let phrase = format!("{} {}", word.lower, next.lower);
        if !(lexicon::related(&phrase).is_empty() && lexicon::abbreviations(&phrase).is_empty()) {
            all.add(if word.is_stop { &next.lower } else { &word.lower }, Form::Word, lead)
                .expand(&phrase);
        }
        if let Some(next) =
            words[index + 1..].iter().take(3).find(|next| !next.is_stop).filter(|_| !word.is_stop)
        {
            let (first, second) = (word.lower.replace('_', ""), next.lower.replace('_', ""));
            let pair = all.add(&[&*first, &second].concat(), Form::Pair, lead);
            for (first, second) in [(&first, &second), (&second, &first)] {
                // "parsing headers" is written `parse_header`, or `HeaderParser`.
                let stem = words::stem(first);
                for start in [first.clone(), format!("{stem}e"), stem] {
                    pair.offer(&(start + second), 1.0, false);
                }
            }
        }
    }
    let mut all = all.list;
    for concept in all.iter_mut().filter(|_| !is_short) {
        concept.weight *= 1.0 + (concept.count as f32).ln() + TITLE_WEIGHT * concept.lead;
    }
    if all.len() > MOST_CONCEPTS {
        all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        all.truncate(MOST_CONCEPTS);
    }
    all
}

#[derive(Default)]
struct Concepts {
    list: Vec<Concept>,
    by_term: foldhash::HashMap<String, usize>,
}

impl Concepts {
    fn add(&mut self, word: &str, form: Form, lead: f32) -> &mut Concept {
        let text = words::stem(word);
        let at = *self.by_term.entry(text.clone()).or_insert(self.list.len());
        if at == self.list.len() {
            let terms = vec![Term { text, trust: 1.0, is_related: false }];
            self.list.push(Concept { word: word.into(), terms, weight: 1.0, lead, form, count: 0 });
        }
        let concept = &mut self.list[at];
        concept.count += 1;
        if concept.form == Form::Pair {
            concept.form = form;
        }
        concept
    }
}

impl Concept {
    fn expand(&mut self, phrase: &str) {
        for short in lexicon::abbreviations(phrase) {
            self.offer(short, 0.85, false);
        }
        for (rank, other) in lexicon::related(phrase).iter().take(MOST_RELATED).enumerate() {
            self.offer(other, 0.85 - 0.04 * rank as f32, true);
        }
    }

    fn offer(&mut self, word: &str, trust: f32, is_related: bool) {
        let text = words::stem(word);
        if self.terms.iter().all(|term| term.text != text) {
            self.terms.push(Term { text, trust, is_related });
        }
    }
}
