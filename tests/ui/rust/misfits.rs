use fsm_runtime::{Millis, fsm};

struct Arena;
struct Kitchen;
struct Spill;
struct Fire;

trait Fighter {}

enum Combat {
    Hit,
}

enum Recipe {
    Stir,
}

fsm! {
    machine Cook {
        context kitchen: Kitchen;
        events: Combat;
        state Cooking { on Hit => Over; after 1s => Over; }
        final state Over;
    }

    machine Swing {
        context fighter: impl Fighter;
        events: Combat;
        state Swinging { on Hit => Over; }
        final state Over;
    }

    machine Wait {
        time: Millis;
        state Waiting { after 1s => Over; }
        final state Over;
    }

    machine Pour {
        events: Recipe;
        error: Spill;
        state Pouring { on Stir => Over; }
        final state Over;
    }

    machine Stirrer {
        events: Recipe;
        state Stirring { on Stir => Over; }
        final state Over;
    }

    async machine Fetch {
        events: Combat;
        state Fetching { on Hit => Over; }
        final state Over;
    }
}

fsm! {
    machine WrongContext {
        context arena: Arena;
        events: Combat;
        state Host { use cook: Cook; forward _; done => Host; }
    }

    machine LacksTrait {
        context arena: Arena;
        events: Combat;
        state Host { use swing: Swing; forward _; done => Host; }
    }

    machine NoContext {
        state Host { use cook: Cook; done => Host; }
    }

    machine WrongTime {
        state Host { use wait: Wait; done => Host; }
    }

    machine WrongError {
        events: Recipe;
        error: Fire;
        state Host { use pour: Pour; forward _; done => Host; }
    }

    machine CannotFail {
        events: Recipe;
        state Host { use pour: Pour; forward _; done => Host; }
    }

    machine WrongEvent {
        events: Combat;
        state Host { use stirrer: Stirrer; forward Hit; done => Host; }
    }

    machine NotAwaited {
        events: Combat;
        state Host { use fetch: Fetch; forward _; done => Host; }
    }

    machine WrongSend {
        events: Combat;
        state Host { use stirrer: Stirrer; on Hit do send!(stirrer, Combat::Hit); done => Host; }
    }

    machine WrongArguments {
        state Host { use stirrer: Stirrer(3); done => Host; }
    }
}

fn main() {}
