//! What `error: E;` lets the machine's code do.

use std::error::Error;
use std::num::ParseIntError;

use fsm_runtime::{Machine, Outcome, fsm};

use crate::support::{Log, active, ms};

#[test]
fn actions_initialisers_and_arguments_convert_errors_with_a_question_mark() {
    fsm! {
        machine Reader {
            context words: std::str::Split<'_, char>;
            events { Read }
            error: Box<dyn Error>;
            initial Number(words.next().ok_or("no words")?.parse()?);

            state Number(pub first: u8) {
                pub let second: u8 = words.next().ok_or("one word")?.parse()?;
                entry { first.checked_add(*second).ok_or("too big")?; }
                on Read => Number(words.next().ok_or("no more")?.parse()?) do u8::try_from(1_u32)?;
            }
        }
    }

    let failure = |text: &str| Reader::start(&mut text.split(' ')).err().unwrap();
    assert!(failure("x 1").is::<ParseIntError>());
    assert_eq!(failure("1").to_string(), "one word");
    assert_eq!(failure("200 200").to_string(), "too big");

    let words = &mut "1 2 3 4".split(' ');
    let mut reader = Reader::start(words).unwrap();
    assert_eq!(reader.step(ReaderEvent::Read, words).unwrap(), Outcome::Transitioned);
    let failure = Machine::step(&mut reader, ReaderEvent::Read, words).unwrap_err();
    assert_eq!((failure.to_string().as_str(), reader.second()), ("no more", Some(&4)));
}

#[test]
fn return_ok_ends_only_the_action_and_return_err_ends_the_call() {
    macro_rules! bail {
        ($error:expr) => {
            return Err($error)
        };
    }
    fsm! {
        machine Job {
            context log: Log;
            events { Go }
            error: u32;

            state Before {
                exit {
                    if log.level == 0 {
                        return Ok(())
                    }
                    log.say("exit")
                }
                on Go => After do match log.level {
                    0 => return Ok(()),
                    1 => return Err(1),
                    _ => log.say("do"),
                };
            }
            state After {
                entry {
                    log.say("entry");
                    if log.level == 2 {
                        bail!(2)
                    }
                }
                tick { return Err(9); }
            }
        }
    }

    let cases = [
        (0, Ok(Outcome::Transitioned), "entry", "After"),
        (1, Err(1), "exit", "Before"),
        (2, Err(2), "exit do entry", "After"),
    ];
    for (level, result, said, state) in cases {
        let mut log = Log::default();
        let mut job = Job::start(&mut log).unwrap();
        log.level = level;
        assert_eq!(job.step(JobEvent::Go, &mut log), result);
        assert_eq!((log.take().as_str(), active(&job).as_str()), (said, state));
        assert_eq!(job.tick(ms(1), &mut log).is_err(), state == "After");
    }
}

#[test]
fn return_in_an_argument_or_initialiser_gives_its_result() {
    fsm! {
        machine Early {
            events { Go(u8) }
            error: u8;

            on Go(n) => Holding(match n {
                0 => return Err(0),
                1 => return Ok(10),
                n => n
            });
            state Empty;
            state Holding(given: u8) {
                pub let made: u8 = {
                    if *given == 10 {
                        return Ok(100)
                    }
                    *given
                };
            }
        }
    }

    let mut early = Early::start().unwrap();
    let made = |n| early.step(EarlyEvent::Go(n)).map(|_| *early.made().unwrap());
    assert_eq!([0, 1, 2].map(made), [Err(0), Ok(100), Ok(2)]);
}

#[test]
fn a_question_mark_in_a_closure_is_the_closures_own() {
    fsm! {
        machine Summer {
            context texts: Vec<&'static str>;
            events { Add }
            error: ();
            pub let sum: u8 = 0;

            state Adding {
                on Add
                    if texts.iter().any(|text|
                        text.chars().next().and_then(|c| Some(c.to_digit(10)? + 1)).is_some()
                    )
                    do *sum =
                        texts.iter().filter_map(|text| Some(text.parse::<u8>().ok()? * 2)).sum();
            }
        }
    }

    let texts = &mut vec!["x", "1", "2"];
    let mut summer = Summer::start(texts).unwrap();
    assert_eq!((summer.step(SummerEvent::Add, texts), *summer.sum()), (Ok(Outcome::Handled), 6));
}

#[test]
fn an_always_that_keeps_failing_does_not_keep_events_out() {
    fsm! {
        machine Upload {
            context sent: Vec<&'static str>;
            events { Cancel, Poke, Stale, Tidy }
            error: &'static str;

            on Stale do sent.push("stale");
            state Sending {
                always if !sent.is_empty() do {
                    raise!(Stale);
                    return Err("offline")
                }
                on Poke do return Err("poked");
                on Cancel => Cancelling do raise!(Tidy);
            }
            state Cancelling { on Tidy => Cancelled; }
            final state Cancelled;
        }
    }

    let mut upload = Upload::start(&mut Vec::new()).unwrap();
    let mut sent = vec!["header"];
    assert_eq!(upload.step(UploadEvent::Poke, &mut sent), Err("offline"));
    assert_eq!(upload.step(UploadEvent::Cancel, &mut sent), Err("offline"));
    assert_eq!((upload.state(), sent), (UploadState::Cancelled, vec!["header"]));
}
