//! What `cargo fsm fmt` makes of a chart.

#[path = "../../../tests/soundness/src/charts.rs"]
mod random_charts;

use fastrand::Rng;
use proc_macro2::{Spacing, TokenStream, TokenTree};
use walkdir::WalkDir;

use crate::format::piped;
use crate::project::{Project, checkout};

/// Every kind of item, as it is laid out.
const TIDY: &str = include_str!("charts/tidy.txt");

/// Also asserts that the tokens stay, and that a second run changes nothing.
#[track_caller]
fn formatted(source: &str) -> String {
    let project = Project::new("");
    project.write("rustfmt.toml", "use_small_heuristics = 'Max'");
    let once = piped(&project, "", source).ok();
    if once == source {
        return once;
    }
    let [old, new] = [source, &once].map(words);
    assert_eq!(old.len(), new.len());
    old.chunks(20).zip(new.chunks(20)).for_each(|(old, new)| assert_eq!(old, new));
    assert_eq!(piped(&project, "--check", &once).ok(), "");
    once
}

/// The tokens, with each operator and lifetime as one. A `>>` is two, as at the end of a type.
fn words(source: &str) -> Vec<String> {
    fn add(trees: TokenStream, words: &mut Vec<String>) {
        let mut is_joint = false;
        for tree in trees {
            if let TokenTree::Group(group) = &tree {
                let brackets = proc_macro2::Group::new(group.delimiter(), TokenStream::new());
                let brackets = brackets.to_string();
                words.push(brackets[..1].to_owned());
                add(group.stream(), words);
                words.push(brackets[brackets.len() - 1..].to_owned());
            } else {
                let text = tree.to_string();
                let joins = |last: &&mut String| {
                    let both = format!("{last}{text}");
                    let operators =
                        ":: -> => == != <= >= && || += -= *= /= %= ^= &= |= << .. ..= <<=";
                    is_joint && (*last == "'" || operators.split(' ').any(|it| it == both))
                };
                match words.last_mut().filter(joins) {
                    Some(last) => *last += &text,
                    None => words.push(text),
                }
            }
            is_joint = matches!(&tree, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint);
        }
    }
    let mut words = Vec::new();
    add(source.parse().unwrap(), &mut words);
    words
}

/// The tokens with what `gap` gives between them. The call starts the first line.
fn respaced(call: &str, mut gap: impl FnMut() -> String) -> String {
    let words = words(call);
    let inside: String = words[3..].iter().map(|word| gap() + word).collect();
    format!("fsm! {{{inside}\n")
}

fn squashed(call: &str) -> String {
    respaced(call, || " ".to_owned())
}

fn random_chart(seed: u64) -> String {
    let items = random_charts::items(seed, seed.is_multiple_of(2), seed.is_multiple_of(3));
    format!("fsm! {{ machine M{seed} {{ {items} }} }}\n")
}

#[test]
fn a_squashed_chart_gets_the_house_style() {
    assert_eq!(formatted(&squashed(TIDY)), TIDY);
}

#[test]
fn squashed_random_charts_get_an_item_on_each_line() {
    let source: String = (0..16).map(|seed| squashed(&random_chart(seed))).collect();
    let mut depth = 0;
    for line in formatted(&source).lines() {
        let text = line.trim_start();
        depth -= usize::from(text.starts_with('}'));
        assert!(line.len() <= 100 && !line.ends_with(' ') && !text.contains("  "), "{line}");
        assert!(text.matches("state ").count() <= 2 && !text.contains(" ;"), "{line}");
        assert!(line.len() - text.len() >= 4 * depth, "{line}");
        depth += usize::from(text.ends_with('{'));
    }
    assert_eq!(depth, 0);
}

#[test]
fn a_comment_may_stand_between_any_two_tokens() {
    let mut rng = Rng::with_seed(1);
    let mut comments = 0;
    let mut gap = || {
        let form = rng.usize(..40);
        comments += usize::from(form < 4);
        match form {
            0 => format!(" // c{comments}c é\n"),
            1 => format!("\n\n// c{comments}c\n"),
            2 => format!(" /* c{comments}c /* nested */ */ "),
            3 => format!("\n/* c{comments}c\n * more\n */\n"),
            4..8 => "\n\t".to_owned(),
            _ => " ".to_owned(),
        }
    };
    let charts = [TIDY.to_owned(), TIDY.to_owned(), random_chart(2), random_chart(6)];
    let source: String = charts.iter().map(|chart| respaced(chart, &mut gap)).collect();
    let text = formatted(&source);
    let mut rest = text.as_str();
    for number in 1..=comments {
        rest = rest.split_once(&format!(" c{number}c")).expect("each comment, in its order").1;
    }
}

#[test]
fn every_chart_in_the_repository_keeps_its_tokens() {
    let is_source = |entry: &walkdir::DirEntry| {
        !["target", "node_modules", "ui", ".git"].iter().any(|name| entry.file_name() == *name)
    };
    let mut calls = Vec::new();
    for entry in WalkDir::new(checkout()).into_iter().filter_entry(is_source).flatten() {
        if entry.path().extension().is_some_and(|it| it == "rs") {
            let text = std::fs::read_to_string(entry.path()).unwrap();
            if text.contains("fsm! {\n") {
                add_calls(text.parse().unwrap(), &mut calls);
            }
        }
    }
    assert!(calls.len() > 300, "{}", calls.len());
    // In one file they share their calls of rustfmt, and in a macro they may have fragments.
    formatted(&format!("charts! {{\n{}\n}}", calls.join("\n")));
}

fn add_calls(trees: TokenStream, calls: &mut Vec<String>) {
    let trees = Vec::from_iter(trees);
    for (at, tree) in trees.iter().enumerate() {
        match (&trees[..at], tree) {
            ([.., TokenTree::Ident(name), TokenTree::Punct(_)], TokenTree::Group(input))
                if name == "fsm" =>
            {
                let text = input.span().source_text().unwrap();
                let last_line = text.lines().last().unwrap();
                let margin = &last_line[..last_line.len() - last_line.trim_start().len()];
                calls.push(format!("{margin}fsm! {text}"));
            }
            (_, TokenTree::Group(group)) => add_calls(group.stream(), calls),
            _ => {}
        }
    }
}

#[test]
fn comments_blank_lines_and_open_brackets_stay() {
    let source = r#"fn f() {
    fsm! { // why

  /// A door.
  machine Door{events{
  Push}


  /*
   * Shut.
   */
  state Shut{
  on Push/* hard */=>Open;   // at once

  // no more

  }
  state Open{on Push // again
  =>Shut do{say("two
  lines");// loudly
  }}
  }}
}"#;
    let expected = r#"fn f() {
    fsm! { // why

        /// A door.
        machine Door {
            events {
                Push
            }

            /*
             * Shut.
             */
            state Shut {
                on Push /* hard */ => Open; // at once

                // no more
            }
            state Open {
                on Push // again
                    => Shut do {
                        say("two
  lines"); // loudly
                    }
            }
        }
    }
}"#;
    assert_eq!(formatted(source), expected);
}

#[test]
fn what_rustfmt_would_add_or_remove_stays_as_it_is() {
    let tidy = "\
fsm! {
    machine M {
        entry {
            use {b, a};
            let kept = pair(
                ((1)),
                2,
            );
            match kept {
                | 1 => { f() }
                2 => {
                    g()
                },
                _ => return
            }
            return
        }
    }
}
";
    let without_indents: String = tidy.lines().map(|line| format!("{}\n", line.trim())).collect();
    assert_eq!(formatted(&without_indents), tidy);
}

#[test]
fn a_chart_in_macro_rules_keeps_its_fragments() {
    let source = "\
macro_rules! make {
    ($($all:tt)*) => {
        fsm!{#[$meta] $vis machine $name<$life>{events:$crate::Key;
          state $first{on $key if $ready&&go($x,1)=>$next(move $field);entry $block
          $(on $more => $next
            do  f();)*
          exit{$($code)*;1+1}}}}
    };
}";
    let expected = "\
macro_rules! make {
    ($($all:tt)*) => {
        fsm! {
            #[$meta]
            $vis machine $name<$life> {
                events: $crate::Key;
                state $first {
                    on $key if $ready && go($x, 1) => $next(move $field);
                    entry $block
                    $(on $more => $next
                      do  f();)*
                    exit { $($code)*;1+1 }
                }
            }
        }
    };
}";
    assert_eq!(formatted(source), expected);
}

#[test]
fn rustfmt_skip_keeps_a_call_a_machine_or_an_item() {
    let skipped = "\
#[rustfmt::skip]
fsm!{machine A{state B;}}
#[cfg_attr(rustfmt, rustfmt::skip)]
fn f() { fsm!{machine A{state B;}} }
mod m { #![rustfmt::skip] fsm!{machine A{state B;}} }
quote! { fsm!{machine #name{state B;}} }
fsm! {
    #[rustfmt::skip] machine A{
  state B{on Go->B}}
    machine C {
        #[rustfmt::skip]
        state D   { after  5s => E; }
        state E ;
    }
}";
    assert_eq!(formatted(skipped), skipped.replace("E ;", "E;"));
}
