use fsm_runtime::fsm;

fsm! {
    machine Bare { final state Over; }

    #[derive(Debug)]
    machine Shown { state Busy { use inner: Bare; done => Over; } final state Over; }

    #[derive(Clone)]
    machine Cloned { state Busy { use inner: Bare; done => Over; } final state Over; }

    #[derive(PartialEq)]
    machine Compared { state Busy { use inner: Bare; done => Over; } final state Over; }

    #[derive(Clone, PartialEq)]
    machine Weak { final state Over; }

    #[derive(Clone, Copy)]
    machine Copied { state Busy { use inner: Weak; done => Over; } final state Over; }

    #[derive(PartialEq, Eq)]
    machine Equal { state Busy { use inner: Weak; done => Over; } final state Over; }
}

fn main() {}
