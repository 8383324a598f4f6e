//! Resolves the items that belong to the machine as a whole.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use quote::ToTokens;

use super::{Resolver, last_name};
use crate::chart::{Context, Event, EventId, EventType, TimeKind};
use crate::diagnostic::Diagnostic;
use crate::syntax::tree::Header;
use crate::{suggest, tokens};

impl Resolver<'_> {
    pub(super) fn header(&mut self, header: Header, keyword: &Ident, attributes: &[Group]) {
        let signature = &self.chart.signature;
        let is_repeated = match &header {
            Header::Context(..) => signature.context.is_some(),
            Header::DeclaredEvents(..) | Header::ExistingEvents(_) => signature.events.is_some(),
            Header::InternalEvents(..) => signature.internal_events.is_some(),
            Header::Time(_) => signature.time_as_written.is_some(),
            Header::Error(_) => signature.error.is_some(),
            Header::States => signature.state_attributes.is_some(),
        };
        if is_repeated {
            if let Header::DeclaredEvents(_, variants) | Header::InternalEvents(_, variants) =
                &header
            {
                variants.iter().for_each(|variant| self.note_in_mistake(&variant.ident));
            }
            let help = match header {
                Header::Context(..) => "gather what the machine needs in one struct, or a tuple",
                _ => "keep one of them",
            };
            return self.error(keyword, format!("a machine has only one `{keyword}`"), help);
        }
        if let Header::DeclaredEvents(generics, variants) = header {
            let declared = self.declared_events(keyword, generics, variants, attributes, false);
            self.chart.signature.events = Some(declared);
            return;
        }
        if let Header::InternalEvents(generics, variants) = header {
            let declared = self.declared_events(keyword, generics, variants, attributes, true);
            self.chart.signature.internal_events = Some(declared);
            return;
        }
        if let Header::States = header {
            let attributes = self.state_enum_attributes(attributes);
            self.chart.signature.state_attributes = Some(Box::new(attributes));
            return;
        }
        self.docs_and_lints(attributes);
        match header {
            Header::Context(name, ty) => {
                self.check_context(&name, &ty);
                self.context_name = Some(tokens::plain_name(&name));
                self.chart.signature.context = Some(Context { name, ty });
            }
            Header::ExistingEvents(ty) => {
                self.chart.signature.events = Some(EventType::Existing(tokens::open_fragment(ty)))
            }
            Header::Time(ty) => self.time(ty),
            Header::Error(ty) => self.chart.signature.error = Some(ty),
            Header::DeclaredEvents(..) | Header::InternalEvents(..) | Header::States => {}
        }
    }

    /// `&mut T` compiles, but the calls then take a `&mut &mut T`, which is seldom meant.
    fn check_context(&mut self, name: &Ident, ty: &[TokenTree]) {
        let ty = tokens::open_fragment(ty.to_vec());
        let [and, word, referent @ ..] = &ty[..] else { return };
        if !tokens::is_punct(Some(and), '&') || !tokens::is_word(Some(word), "mut") {
            return;
        }
        let referent = tokens::print(referent);
        let message = format!(
            "the calls add `&mut` to the context's type, so these take a `&mut &mut {referent}`"
        );
        let warning = Diagnostic::warning(&ty[..2], message)
            .note(format!("if this is meant, write `&'_ mut {referent}`"))
            .help(format!("write `context {name}: {referent};`"));
        self.report(warning);
    }

    fn time(&mut self, ty: Vec<TokenTree>) {
        const KINDS: [(&str, TimeKind); 3] = [
            ("Duration", TimeKind::Duration),
            ("Millis", TimeKind::Millis),
            ("Ticks", TimeKind::Ticks),
        ];
        let name = last_name(&ty);
        let names = KINDS.iter().map(|(name, _)| *name);
        let meant = suggest::nearest(&name, names.clone());
        self.chart.signature.time = KINDS
            .iter()
            .find(|(name, _)| Some(*name) == meant)
            .map_or(TimeKind::Duration, |kind| kind.1);
        if meant == Some(&name) {
            self.chart.signature.time_as_written = Some(ty);
        } else {
            self.chart.names_in_mistakes.insert("time".to_owned());
            let message = format!("a machine can't count time in `{}`", tokens::print(&ty));
            self.error(&ty[..], message, suggest::choices(&name, "time types", names));
        }
    }

    fn declared_events(
        &mut self,
        keyword: &Ident,
        mut generics: syn::Generics,
        written: Vec<syn::Variant>,
        attributes: &[Group],
        is_internal: bool,
    ) -> EventType {
        let machine = &self.chart.signature.generics;
        let name_of = |parameter: &syn::GenericParam| match parameter {
            syn::GenericParam::Type(parameter) => Some(parameter.ident.clone()),
            syn::GenericParam::Const(parameter) => Some(parameter.ident.clone()),
            syn::GenericParam::Lifetime(_) => None,
        };
        let known: Vec<_> = machine.params.iter().filter_map(name_of).collect();
        let strangers: Vec<_> = generics
            .params
            .iter()
            .filter_map(name_of)
            .filter(|name| !known.contains(name))
            .collect();
        for name in &strangers {
            let message = format!(
                "the type parameters of `events` are the machine's, and it has no `{name}`"
            );
            self.error(
                name,
                message,
                format!("write `machine {}<{name}>`", self.chart.root().name),
            );
        }
        let mended = generics
            .params
            .iter()
            .filter(|parameter| name_of(parameter).is_some_and(|name| strangers.contains(&name)));
        self.chart.signature.generics.params.extend(mended.cloned());
        for mut variant in written {
            let name = tokens::plain_name(&variant.ident);
            if let Some(&first) = self.events.get(&name) {
                let first = self.chart[first].name.clone();
                self.duplicate(&variant.ident, &first, "an event", "remove or rename one of them");
                continue;
            }
            self.check_borrows(&mut generics, &mut variant);
            let brackets = std::mem::take(&mut variant.attrs)
                .into_iter()
                .flat_map(ToTokens::into_token_stream);
            let brackets: Vec<_> = brackets
                .filter_map(
                    |token| if let TokenTree::Group(group) = token { Some(group) } else { None },
                )
                .collect();
            let attributes = self.enum_attributes(&brackets);
            self.events.insert(name, EventId(self.chart.events.len()));
            let brackets = match variant.fields {
                syn::Fields::Named(_) => Some(Delimiter::Brace),
                syn::Fields::Unnamed(_) => Some(Delimiter::Parenthesis),
                syn::Fields::Unit => None,
            };
            self.chart.events.push(Event {
                name: variant.ident.clone(),
                brackets,
                declaration: Some(variant),
                is_internal,
                is_deferred: false,
                attributes,
            });
        }
        let attributes = self.enum_attributes(attributes);
        EventType::Declared { keyword: keyword.span(), attributes: Box::new(attributes), generics }
    }
}
