//! Signals from definitions that the query names.

use super::{Candidate, OfChunk, OfFile};
use crate::index::{File, Role, Snapshot};
use crate::search::rank::query::Mention;
use crate::syntax::{Definition, Kind};

/// The files that may define a mentioned name.
pub struct Definers<'a> {
    mention: &'a Mention,
    /// In the order of their ids.
    pub files: Vec<File<'a>>,
    /// 1 for a name that one source file defines, and less the more files do.
    pub specificity: f32,
}

pub fn definers<'a>(snapshot: &'a Snapshot, mentions: &'a [Mention]) -> Vec<Definers<'a>> {
    let look_up = |mention: &'a Mention| {
        let files = snapshot.definers(&mention.name.bare);
        let in_source = files.iter().filter(|file| file.role_by_path() == Role::Source).count();
        Definers { mention, specificity: (in_source.max(1) as f32).powf(-0.5), files }
    };
    mentions.iter().map(look_up).filter(|it| !it.files.is_empty()).collect()
}

impl Definers<'_> {
    pub fn is_certain(&self) -> bool {
        self.mention.certainty > 0.5
    }
}

pub fn measure(candidate: &mut Candidate, all: &[Definers]) {
    let file = candidate.file;
    let own: Vec<&Definers> = all
        .iter()
        .filter(|it| it.files.binary_search_by_key(&file.id, |it| it.id).is_ok())
        .collect();
    let Some(facts) = file.facts().filter(|_| !own.is_empty()) else { return };
    for (index, definition) in
        facts.definitions().enumerate().filter(|(_, it)| it.kind != Kind::Impl)
    {
        for Definers { mention, specificity, .. } in &own {
            if definition.name.eq_ignore_ascii_case(&mention.name.bare) {
                credit(candidate, index, &definition, mention, *specificity);
            } else if mention.certainty >= 0.5
                && definition.owner() == mention.name.bare
                && let Some(chunk) = candidate
                    .chunk_at_line(definition.name_line)
                    .filter(|_| definition.kind.is_callable())
            {
                chunk.signals.raise(OfChunk::OwnerMentioned, mention.certainty);
            }
        }
    }
    let both = candidate
        .chunks
        .iter()
        .map(|it| it.signals[OfChunk::OwnerMentioned] * it.signals[OfChunk::Mentioned]);
    candidate.signals.raise(OfFile::DefinesMember, both.fold(0.0, f32::max));
}

fn credit(
    candidate: &mut Candidate,
    index: usize,
    definition: &Definition<&str>,
    mention: &Mention,
    specificity: f32,
) {
    let is_exact = definition.name == mention.name.bare;
    let is_major = definition.kind.is_type()
        || definition.kind.is_callable()
        || definition.kind == Kind::Module;
    let body = if definition.is_declaration { 0.6 } else { 1.0 };
    let strength = mention.certainty * specificity * body;
    let signal = match definition.kind {
        _ if mention.certainty < 0.5 && is_major => OfFile::DefinesWord,
        _ if mention.certainty < 0.5 => return,
        _ if !is_exact => OfFile::DefinesWord,
        kind if kind.is_type() => OfFile::DefinesType,
        kind if kind.is_callable() => OfFile::DefinesFunction,
        _ => OfFile::DefinesOther,
    };
    let is_doubtful = !is_exact && mention.certainty >= 0.5;
    candidate.signals.raise(signal, strength * if is_doubtful { 0.3 } else { 1.0 });
    if is_exact && mention.certainty >= 0.5 {
        let lines = definition.end_line.saturating_sub(definition.comment_line).min(400) as f32;
        candidate
            .signals
            .raise(OfFile::DefinesLead, strength * mention.lead * if is_major { 1.0 } else { 0.5 });
        candidate.signals.raise(OfFile::DefinesLarge, strength * lines.ln_1p() / 6.0);
        if mention.name.is_qualified()
            && mention.name.qualifies(definition.scope, candidate.file.path())
        {
            candidate.signals.raise(OfFile::DefinesMember, mention.certainty);
        }
    }
    if let Some(chunk) = candidate.chunk_at_line(definition.name_line) {
        let strength = mention.certainty
            * body
            * if is_exact { 1.0 } else { 0.5 }
            * if is_major { 1.0 } else { 0.5 };
        if is_exact && mention.certainty > 0.5 && strength > chunk.signals[OfChunk::Mentioned] {
            let is_in_function = chunk.chunk.kind().is_some_and(Kind::is_callable);
            chunk.named = (!is_in_function && mention.lead == 1.0).then_some(index);
        }
        chunk.signals.raise(OfChunk::Mentioned, strength);
        chunk.signals.raise(OfChunk::MentionedLead, strength * mention.lead);
    }
}
