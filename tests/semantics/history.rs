//! What a history remembers, and where it leads before it remembers anything.

use fsm_runtime::fsm;

use crate::support::{Log, active, moves, ms};

fsm! {
    machine Player {
        events { Next, Stop, Shallow, Deep, Defaulted, Fresh }

        state Stopped {
            on Shallow => LastChild;
            on Deep => LastLeaves;
            on Defaulted => OrRadio;
            on Fresh => Playing;
        }
        state Playing {
            history LastChild;
            deep history LastLeaves;
            history OrRadio => Radio;
            on Stop => Stopped;

            state Tape { on Next => Disc; }
            parallel state Disc {
                state Track {
                    state One { on Next => Two; }
                    state Two;
                }
                state Volume {
                    state Soft { on Next => Loud; }
                    state Loud;
                }
            }
            state Radio;
        }
    }
}

fn after<const N: usize>(events: [PlayerEvent; N]) -> String {
    let mut player = Player::start();
    for event in events {
        player.step(event);
    }
    active(&player)
}

#[test]
fn until_its_parent_is_left_a_history_leads_to_its_default_or_enters_as_usual() {
    assert_eq!(after([PlayerEvent::Defaulted]), "Playing Radio");
    assert_eq!(after([PlayerEvent::Shallow]), "Playing Tape");
    assert_eq!(after([PlayerEvent::Deep]), "Playing Tape");
}

#[test]
fn a_shallow_history_restores_the_child_and_a_deep_one_the_leaves() {
    use PlayerEvent::*;
    assert_eq!(after([Fresh, Next, Next, Stop, Shallow]), "Playing Disc Track One Volume Soft");
    assert_eq!(after([Fresh, Next, Next, Stop, Deep]), "Playing Disc Track Two Volume Loud");
    assert_eq!(after([Fresh, Stop, Defaulted]), "Playing Tape");
}

#[test]
fn a_history_remembers_anew_whenever_its_parent_is_left() {
    use PlayerEvent::*;
    assert_eq!(after([Fresh, Next, Stop, Fresh]), "Playing Tape");
    assert_eq!(after([Fresh, Next, Stop, Fresh, Stop, Deep]), "Playing Tape");
}

#[test]
fn initial_may_name_a_history_that_has_a_default() {
    fsm! {
        machine Book {
            events { Turn, Toggle }
            state Open {
                initial Mark;
                history Mark => Cover;
                on Toggle => Shut;
                state Page;
                state Cover { on Turn => Page; }
            }
            state Shut { on Toggle => Open; }
        }
    }

    let mut book = Book::start();
    assert_eq!(book.state(), BookState::Cover);
    for event in [BookEvent::Turn, BookEvent::Toggle, BookEvent::Toggle] {
        book.step(event);
    }
    assert_eq!(book.state(), BookState::Page);
}

#[test]
fn restored_states_start_afresh() {
    fsm! {
        machine Washer {
            context log: Log;
            events { Door }
            state Running {
                deep history Resume;
                on Door => Paused;
                state Filling { after 1ms => Spinning; }
                state Spinning {
                    pub let turns: u8 = log.pass("let", 0);
                    entry { log.say("entry") }
                    tick { *turns += 1 }
                    after 10ms => Filling;
                }
            }
            state Paused { on Door => Resume; }
        }
    }

    let log = &mut Log::default();
    let mut washer = Washer::start(log);
    washer.tick(ms(5), log);
    assert_eq!((washer.turns(), washer.next_timeout()), (Some(&1), Some(ms(6))));
    washer.step(WasherEvent::Door, log);
    washer.step(WasherEvent::Door, log);
    assert_eq!((washer.turns(), washer.next_timeout()), (Some(&0), Some(ms(10))));
    assert_eq!(log.take(), "let entry let entry");
}

#[test]
fn a_history_counts_as_a_child_of_its_parent_whatever_it_remembers() {
    fsm! {
        machine Editor {
            events { Next, Undo, Reopen }
            state File {
                deep history Saved;
                on Reopen => reenter Saved;
                state Page {
                    state Top { on Next => Bottom; }
                    state Bottom {
                        on Undo => Saved;
                        on Next => Top;
                    }
                }
            }
        }
    }

    let mut editor = Editor::start();
    editor.step(EditorEvent::Next);
    let reopened = moves(|log| editor.step_with(EditorEvent::Reopen, log));
    assert_eq!(reopened, "-Bottom -Page -File +File +Page +Bottom");
    let undone = moves(|log| editor.step_with(EditorEvent::Undo, log));
    assert_eq!(undone, "-Bottom -Page +Page +Bottom");
}

#[test]
fn a_parallel_state_may_have_a_deep_history_and_its_regions_their_own() {
    fsm! {
        machine Desk {
            events { Next, Leave, All, LampOnly }
            parallel state Busy {
                deep history Everything;
                on Leave => Away;
                state Lamp {
                    history Light;
                    state Dim { on Next => Bright; }
                    state Bright;
                }
                state Fan {
                    state Slow { on Next => Fast; }
                    state Fast;
                }
            }
            state Away {
                on All => Everything;
                on LampOnly => Light;
            }
        }
    }

    let back_by = |event| {
        let mut desk = Desk::start();
        for event in [DeskEvent::Next, DeskEvent::Leave, event] {
            desk.step(event);
        }
        active(&desk)
    };
    assert_eq!(back_by(DeskEvent::All), "Busy Lamp Bright Fan Fast");
    assert_eq!(back_by(DeskEvent::LampOnly), "Busy Lamp Bright Fan Slow");
}
