/// One button steps through Off, On and Flash. Left alone, it turns itself off.
///
/** # States

 | State | In | Kind | Description |
 |-|-|-|-|
 | `Off` |  |  | Dark, with no timer running, so the chip can sleep until the next click. |
 | `On` |  |  | A steady beam. |
 | `Flash` |  |  | Blinks at 5 Hz. |
 | `Lit` | `Flash` |  | The bright half of a blink. |
 | `Dark` | `Flash` |  | The dark half of a blink. |

 # Rules

 | In | Trigger | Target | Description |
 |-|-|-|-|
 | `Off` | `on Click` | `On` |  |
 | `On` | `on Click` | `Flash` |  |
 | `On` | `after 30min` | `Off` |  |
 | `Flash` | `on Click` | `Off` |  |
 | `Flash` | `after 30min` | `Off` |  |
 | `Lit` | `after 100ms` | `Dark` |  |
 | `Dark` | `after 100ms` | `Lit` |  |
*/
pub struct Flashlight {
    __state: __FlashlightTop,
    __timers: [::core::primitive::u32; 2],
}
enum __FlashlightTop {
    Off,
    On,
    Lit,
    Dark,
}
impl __FlashlightTop {
    #[inline]
    fn leaf(&self) -> FlashlightState {
        match self {
            Self::Off { .. } => FlashlightState::Off,
            Self::On { .. } => FlashlightState::On,
            Self::Lit { .. } => FlashlightState::Lit,
            Self::Dark { .. } => FlashlightState::Dark,
        }
    }
}
/// The events of `Flashlight`.
#[derive(Debug, Clone, Copy)]
pub enum FlashlightEvent {
    /// The button was pressed.
    Click,
}
/// The states of `Flashlight`, in written order.
#[derive(
    ::core::clone::Clone,
    ::core::marker::Copy,
    ::core::cmp::PartialEq,
    ::core::cmp::Eq,
    ::core::cmp::PartialOrd,
    ::core::cmp::Ord,
    ::core::hash::Hash
)]
pub enum FlashlightState {
    /// Dark, with no timer running, so the chip can sleep until the next click.
    Off,
    /// A steady beam.
    On,
    /// Blinks at 5 Hz.
    Flash,
    /// The bright half of a blink.
    Lit,
    /// The dark half of a blink.
    Dark,
}
impl FlashlightState {
    /// Every state, in written order.
    pub const ALL: [Self; 5] = [Self::Off, Self::On, Self::Flash, Self::Lit, Self::Dark];
    /// The state's name, as written.
    #[must_use]
    pub const fn name(self) -> &'static ::core::primitive::str {
        <Self as fsm_runtime::__private::Tables>::NAMES[self as ::core::primitive::usize]
    }
    /// The state that this one is written in, or `None` at the top level.
    #[must_use]
    pub const fn parent(self) -> ::core::option::Option<Self> {
        fsm_runtime::__private::parent(self as ::core::primitive::usize)
    }
}
impl ::core::fmt::Debug for FlashlightState {
    fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Formatter::pad(
            __formatter,
            <FlashlightState as fsm_runtime::__private::Tables>::NAMES[*self
                as ::core::primitive::usize],
        )
    }
}
impl ::core::fmt::Display for FlashlightState {
    fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Formatter::pad(
            __formatter,
            <FlashlightState as fsm_runtime::__private::Tables>::NAMES[*self
                as ::core::primitive::usize],
        )
    }
}
#[doc(hidden)]
impl fsm_runtime::__private::Tables for FlashlightState {
    const MACHINE_NAME: &'static ::core::primitive::str = "Flashlight";
    const FINGERPRINT: ::core::primitive::u64 = 437435250802149435;
    const STATES: &'static [Self] = &Self::ALL;
    const NAMES: &'static [&'static ::core::primitive::str] = &[
        "Off",
        "On",
        "Flash",
        "Lit",
        "Dark",
    ];
    const PARENTS: &'static [::core::primitive::u16] = &[65535, 65535, 65535, 2, 2];
    const ENDS: &'static [::core::primitive::u16] = &[1, 2, 5, 4, 5];
    const LANES: &'static [::core::primitive::u16] = &[0, 0, 0, 0, 0];
    const TRANSITIONS: fsm_runtime::__private::Transitions = fsm_runtime::__private::Transitions {
        texts: "on Click => Onon Click => Flashafter 30min => Offon Click => Offafter 30min => Offafter 100ms => Darkafter 100ms => Lit",
        rows: b"\x0E\0\0\0\0\0\0\0\x05\0\x1F\0\0\0\x01\0\0\0\x05\x001\0\0\0\x01\0\0\0\x05\0@\0\0\0\x02\0\0\0\x05\0R\0\0\0\x02\0\0\0\x05\0e\0\0\0\x03\0\x03\0\x05\0w\0\0\0\x04\0\x03\0\x05\0",
    };
    #[inline(always)]
    fn position(self) -> ::core::primitive::usize {
        self as ::core::primitive::usize
    }
}
impl Flashlight {
    /// The chart, for Graphviz.
    pub const DOT: &'static ::core::primitive::str = "digraph \"Flashlight\" {\ngraph [compound=true newrank=true nodesep=0.35 ranksep=0.34 pad=0.2 fontname=Arial fontsize=10 fontcolor=\"#1e293b\" labelloc=t labeljust=l]\nnode [shape=box style=\"rounded,filled\" color=\"#475569\" fillcolor=white fontname=Arial fontsize=10 fontcolor=\"#1e293b\" height=0.4 margin=\"0.12,0.05\"]\nedge [color=\"#475569\" fontname=Arial fontsize=10 arrowsize=0.7 penwidth=1.2]\nlabel=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td align=\"left\" valign=\"bottom\" height=\"22\"><font point-size=\"18\"><b>Flashlight</b></font></td></tr></table>>\n\"Off\" [label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td><font point-size=\"13\"><b>Off</b></font></td></tr><tr><td align=\"left\" balign=\"left\">entry / led.set_lit(false)<br/></td></tr></table>>]\n\"On\" [label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td><font point-size=\"13\"><b>On</b></font></td></tr><tr><td align=\"left\" balign=\"left\">entry / led.set_lit(true)<br/></td></tr></table>>]\nsubgraph \"cluster Flash\" {\nmargin=14 fillcolor=\"#f1f5f9\" label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td align=\"left\" valign=\"bottom\" height=\"22\"><font point-size=\"13\"><b>Flash</b></font></td></tr></table>> style=\"rounded,filled\" penwidth=1 color=\"#64748b\"\n\"Lit\" [label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td><font point-size=\"13\"><b>Lit</b></font></td></tr><tr><td align=\"left\" balign=\"left\">entry / led.set_lit(true)<br/></td></tr></table>>]\n\"Dark\" [label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td><font point-size=\"13\"><b>Dark</b></font></td></tr><tr><td align=\"left\" balign=\"left\">entry / led.set_lit(false)<br/></td></tr></table>>]\n1 [shape=point width=0.13 fillcolor=\"#475569\"]\n}\n0 [shape=point width=0.13 fillcolor=\"#475569\"]\n0 -> \"Off\" [weight=4]\n1 -> \"Lit\" [weight=4]\n\"Off\" -> \"On\" [color=\"#1d4ed8\" fontcolor=\"#1d4ed8\" label=\"\u{a0} on Click  \u{a0}\\l\"]\n\"On\" -> 1 [color=\"#1d4ed8\" fontcolor=\"#1d4ed8\" lhead=\"cluster Flash\" label=\"\u{a0} on Click  \u{a0}\\l\"]\n\"Off\" -> \"On\" [color=\"#b45309\" fontcolor=\"#b45309\" style=dotted penwidth=1.8 dir=back label=\"\u{a0} after 30min  \u{a0}\\l\"]\n\"Off\" -> 1 [minlen=2 color=\"#1d4ed8\" fontcolor=\"#1d4ed8\" lhead=\"cluster Flash\" dir=back label=\"\u{a0} on Click  \u{a0}\\l\"]\n\"Off\" -> 1 [minlen=2 color=\"#b45309\" fontcolor=\"#b45309\" style=dotted penwidth=1.8 lhead=\"cluster Flash\" dir=back label=\"\u{a0} after 30min  \u{a0}\\l\"]\n\"Lit\" -> \"Dark\" [color=\"#b45309\" fontcolor=\"#b45309\" style=dotted penwidth=1.8 label=\"\u{a0} after 100ms  \u{a0}\\l\"]\n\"Lit\" -> \"Dark\" [color=\"#b45309\" fontcolor=\"#b45309\" style=dotted penwidth=1.8 dir=back label=\"\u{a0} after 100ms  \u{a0}\\l\"]\n}\n";
    /// The chart, for Mermaid.
    pub const MERMAID: &'static ::core::primitive::str = "stateDiagram-v2\n[*] --> Off\nstate \"Off\" as Off\nOff : entry / led.set_lit(false)\nstate \"On\" as On\nOn : entry / led.set_lit(true)\nstate Flash {\n[*] --> Lit\nstate \"Lit\" as Lit\nLit : entry / led.set_lit(true)\nstate \"Dark\" as Dark\nDark : entry / led.set_lit(false)\n}\nOff --> On : ⚡ on Click\nOn --> Flash : ⚡ on Click\nOn --> Off : ◷ after 30min\nFlash --> Off : ⚡ on Click\nFlash --> Off : ◷ after 30min\nLit --> Dark : ◷ after 100ms\nDark --> Lit : ◷ after 100ms\n";
    /// Enters the initial states.
    #[inline(always)]
    pub fn start(led: &mut impl Led) -> Self {
        Self::__start(led, &mut fsm_runtime::__private::Unobserved)
    }
    /// `start`, with an observer that hears of each exit, rule and entry.
    pub fn start_with(
        led: &mut impl Led,
        __observer: &mut (impl fsm_runtime::Observer<
            FlashlightState,
        > + ?::core::marker::Sized),
    ) -> Self {
        let __observer = &mut fsm_runtime::__private::Observed::new(
            __observer,
            [::core::option::Option::None; 1],
        );
        Self::__start(led, __observer)
    }
    /// Handles one event. No time passes.
    #[inline(always)]
    pub fn step(
        &mut self,
        __event: FlashlightEvent,
        led: &mut impl Led,
    ) -> fsm_runtime::Outcome {
        Self::__step(self, __event, led, &mut fsm_runtime::__private::Unobserved)
    }
    /// `step`, with an observer that hears of each exit, rule and entry.
    pub fn step_with(
        &mut self,
        __event: FlashlightEvent,
        led: &mut impl Led,
        __observer: &mut (impl fsm_runtime::Observer<
            FlashlightState,
        > + ?::core::marker::Sized),
    ) -> fsm_runtime::Outcome {
        let __observer = &mut fsm_runtime::__private::Observed::new(
            __observer,
            <Self as fsm_runtime::__private::Lanes<FlashlightState>>::leaves(self),
        );
        Self::__step(self, __event, led, __observer)
    }
    /// Lets time pass: fires due timers, then `when` rules, then runs `tick` blocks.
    #[inline(always)]
    pub fn tick(
        &mut self,
        __dt: fsm_runtime::Millis,
        led: &mut impl Led,
    ) -> fsm_runtime::Outcome {
        Self::__tick(self, __dt, led, &mut fsm_runtime::__private::Unobserved)
    }
    /// `tick`, with an observer that hears of each exit, rule and entry.
    pub fn tick_with(
        &mut self,
        __dt: fsm_runtime::Millis,
        led: &mut impl Led,
        __observer: &mut (impl fsm_runtime::Observer<
            FlashlightState,
        > + ?::core::marker::Sized),
    ) -> fsm_runtime::Outcome {
        let __observer = &mut fsm_runtime::__private::Observed::new(
            __observer,
            <Self as fsm_runtime::__private::Lanes<FlashlightState>>::leaves(self),
        );
        Self::__tick(self, __dt, led, __observer)
    }
    /// The active leaf, or the outermost active parallel state if there is one.
    #[inline]
    #[must_use]
    pub fn state(&self) -> FlashlightState {
        __FlashlightTop::leaf(&self.__state)
    }
    /// Whether the state is active.
    #[inline]
    #[must_use]
    pub fn is_in(&self, __state: FlashlightState) -> ::core::primitive::bool {
        fsm_runtime::__private::contains(__state, Self::state(self))
    }
    /// All active states, in written order.
    pub fn active(
        &self,
    ) -> impl ::core::iter::Iterator<
        Item = FlashlightState,
    > + ::core::clone::Clone + use<> {
        fsm_runtime::__private::active(
            <Self as fsm_runtime::__private::Lanes<FlashlightState>>::leaves(self),
        )
    }
    /// Whether a top-level final state has ended the machine.
    #[inline]
    #[must_use]
    pub fn is_done(&self) -> ::core::primitive::bool {
        false
    }
    /// The time until the earliest running timer is due.
    #[inline]
    #[must_use]
    pub fn next_timeout(&self) -> ::core::option::Option<fsm_runtime::Millis> {
        fsm_runtime::__private::earliest(Self::__running(self))
    }
    /// Whether it needs steady ticks: for a `when`, a `tick` block, or an `always` that reads `elapsed!`.
    #[inline]
    #[must_use]
    pub fn is_polling(&self) -> ::core::primitive::bool {
        false
    }
    #[inline]
    fn __running(&self) -> [::core::option::Option<::core::primitive::u32>; 2] {
        [
            if ::core::matches!(
                self.__state, __FlashlightTop::On | __FlashlightTop::Lit |
                __FlashlightTop::Dark
            ) {
                ::core::option::Option::Some(self.__timers[0])
            } else {
                ::core::option::Option::None
            },
            if ::core::matches!(
                self.__state, __FlashlightTop::Lit | __FlashlightTop::Dark
            ) {
                ::core::option::Option::Some(self.__timers[1])
            } else {
                ::core::option::Option::None
            },
        ]
    }
}
impl Flashlight {
    #[inline]
    fn __create(led: &mut impl Led) -> Self {
        let __timers = &mut [::core::primitive::u32::MAX; 2];
        let mut __machine = Self {
            __state: __FlashlightTop::Off,
            __timers: *__timers,
        };
        __machine
    }
    #[inline]
    fn __start<__O: fsm_runtime::__private::ObserverAdapter<Self>>(
        led: &mut impl Led,
        __observer: &mut __O,
    ) -> Self {
        let mut __machine = Self::__create(led);
        __O::started(__observer, &__machine);
        Self::__enter(&mut __machine, led, __observer);
        __machine
    }
    #[inline]
    fn __enter<__O: fsm_runtime::__private::ObserverAdapter<Self>>(
        &mut self,
        led: &mut impl Led,
        __observer: &mut __O,
    ) {
        Self::__entry_off(self, led);
    }
    #[inline]
    fn __step<__O: fsm_runtime::__private::ObserverAdapter<Self>>(
        &mut self,
        mut __event: FlashlightEvent,
        led: &mut impl Led,
        __observer: &mut __O,
    ) -> fsm_runtime::Outcome {
        match __event {
            FlashlightEvent::Click => {
                match self.__state {
                    __FlashlightTop::Off => {
                        self.__state = __FlashlightTop::On;
                        self.__timers[0] = 1800000;
                        __O::fired(__observer, self, 0);
                        Self::__entry_on(self, led);
                        return fsm_runtime::Outcome::Transitioned;
                    }
                    __FlashlightTop::On => {
                        self.__state = __FlashlightTop::Lit;
                        self.__timers[0] = 1800000;
                        self.__timers[1] = 100;
                        __O::fired(__observer, self, 1);
                        Self::__entry_lit(self, led);
                        return fsm_runtime::Outcome::Transitioned;
                    }
                    __FlashlightTop::Lit | __FlashlightTop::Dark => {
                        self.__state = __FlashlightTop::Off;
                        __O::fired(__observer, self, 3);
                        Self::__entry_off(self, led);
                        return fsm_runtime::Outcome::Transitioned;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        __O::ignored(
            __observer,
            || match __event {
                FlashlightEvent::Click => ::core::option::Option::Some("Click"),
                _ => ::core::option::Option::None,
            },
        );
        fsm_runtime::Outcome::Ignored
    }
    #[inline]
    fn __wait_if_idle(
        &mut self,
        __span: ::core::primitive::u32,
        led: &impl Led,
    ) -> ::core::primitive::bool {
        let __is_due = self.__timers[0] <= __span || self.__timers[1] <= __span;
        self.__timers[0] = ::core::primitive::u32::wrapping_sub(
            self.__timers[0],
            __span,
        );
        self.__timers[1] = ::core::primitive::u32::wrapping_sub(
            self.__timers[1],
            __span,
        );
        if __is_due {
            return false;
        }
        true
    }
    #[cold]
    fn __busy_tick<__O: fsm_runtime::__private::ObserverAdapter<Self>>(
        &mut self,
        __dt: fsm_runtime::Millis,
        led: &mut impl Led,
        __observer: &mut __O,
    ) -> fsm_runtime::Outcome {
        let mut __span = fsm_runtime::__private::Count::to_raw(__dt);
        let mut __outcome = fsm_runtime::Outcome::Ignored;
        self.__timers[0] = ::core::primitive::u32::wrapping_add(
            self.__timers[0],
            __span,
        );
        self.__timers[1] = ::core::primitive::u32::wrapping_add(
            self.__timers[1],
            __span,
        );
        loop {
            let (mut __due, mut __wait) = (::core::option::Option::None, __span);
            match self.__state {
                __FlashlightTop::On => {
                    if self.__timers[0] <= __wait {
                        __due = ::core::option::Option::Some(0);
                        __wait = self.__timers[0];
                    }
                }
                __FlashlightTop::Lit | __FlashlightTop::Dark => {
                    if self.__timers[1] <= __wait {
                        __due = ::core::option::Option::Some(1);
                        __wait = self.__timers[1];
                    }
                    if self.__timers[0] <= __wait {
                        __due = ::core::option::Option::Some(0);
                        __wait = self.__timers[0];
                    }
                }
                _ => {}
            }
            let ::core::option::Option::Some(__slot) = __due else { break };
            __span = ::core::primitive::u32::wrapping_sub(__span, __wait);
            self.__timers[0] = ::core::primitive::u32::wrapping_sub(
                self.__timers[0],
                __wait,
            );
            self.__timers[1] = ::core::primitive::u32::wrapping_sub(
                self.__timers[1],
                __wait,
            );
            __O::waited(__observer, __wait);
            __outcome = fsm_runtime::__private::merge(
                __outcome,
                Self::__on_timer(self, __slot, led, __observer),
            );
        }
        self.__timers[0] = ::core::primitive::u32::wrapping_sub(
            self.__timers[0],
            __span,
        );
        self.__timers[1] = ::core::primitive::u32::wrapping_sub(
            self.__timers[1],
            __span,
        );
        __O::waited(__observer, __span);
        __outcome
    }
    #[inline]
    fn __tick<__O: fsm_runtime::__private::ObserverAdapter<Self>>(
        &mut self,
        __dt: fsm_runtime::Millis,
        led: &mut impl Led,
        __observer: &mut __O,
    ) -> fsm_runtime::Outcome {
        let mut __span = fsm_runtime::__private::Count::to_raw(__dt);
        if Self::__wait_if_idle(self, __span, led) {
            let mut __outcome = fsm_runtime::Outcome::Ignored;
            __O::waited(__observer, __span);
            __outcome
        } else {
            Self::__busy_tick(self, __dt, led, __observer)
        }
    }
    #[inline]
    fn __on_timer<__O: fsm_runtime::__private::ObserverAdapter<Self>>(
        &mut self,
        __slot: ::core::primitive::usize,
        led: &mut impl Led,
        __observer: &mut __O,
    ) -> fsm_runtime::Outcome {
        match __slot {
            0 => {
                match self.__state {
                    __FlashlightTop::On => {
                        self.__state = __FlashlightTop::Off;
                        __O::fired(__observer, self, 2);
                        Self::__entry_off(self, led);
                        return fsm_runtime::Outcome::Transitioned;
                    }
                    __FlashlightTop::Lit | __FlashlightTop::Dark => {
                        self.__state = __FlashlightTop::Off;
                        __O::fired(__observer, self, 4);
                        Self::__entry_off(self, led);
                        return fsm_runtime::Outcome::Transitioned;
                    }
                    _ => {}
                }
            }
            1 => {
                match self.__state {
                    __FlashlightTop::Lit => {
                        self.__state = __FlashlightTop::Dark;
                        self.__timers[1] = 100;
                        __O::fired(__observer, self, 5);
                        Self::__entry_dark(self, led);
                        return fsm_runtime::Outcome::Transitioned;
                    }
                    __FlashlightTop::Dark => {
                        self.__state = __FlashlightTop::Lit;
                        self.__timers[1] = 100;
                        __O::fired(__observer, self, 6);
                        Self::__entry_lit(self, led);
                        return fsm_runtime::Outcome::Transitioned;
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        fsm_runtime::Outcome::Ignored
    }
    #[inline]
    fn __entries_in_state(&mut self, led: &mut impl Led) {
        match self.__state {
            __FlashlightTop::Off => {
                Self::__entry_off(self, led);
            }
            __FlashlightTop::On => {
                Self::__entry_on(self, led);
            }
            __FlashlightTop::Lit => {
                Self::__entry_lit(self, led);
            }
            __FlashlightTop::Dark => {
                Self::__entry_dark(self, led);
            }
            _ => {}
        }
    }
    #[inline]
    fn __entry_off(&mut self, led: &mut impl Led) {
        led.set_lit(false);
    }
    #[inline]
    fn __entry_on(&mut self, led: &mut impl Led) {
        led.set_lit(true);
    }
    #[inline]
    fn __entry_lit(&mut self, led: &mut impl Led) {
        led.set_lit(true);
    }
    #[inline]
    fn __entry_dark(&mut self, led: &mut impl Led) {
        led.set_lit(false);
    }
    #[doc(hidden)]
    #[inline]
    pub fn __arguments() {}
    #[doc(hidden)]
    #[inline]
    pub fn __offer_of(
        __event: FlashlightEvent,
    ) -> fsm_runtime::__private::Input<FlashlightEvent, fsm_runtime::Millis> {
        fsm_runtime::__private::Input::of_event(__event)
    }
    #[doc(hidden)]
    #[inline]
    pub fn __make(
        (): (),
        led: &mut impl Led,
    ) -> fsm_runtime::__private::Now<
        ::core::result::Result<Self, ::core::convert::Infallible>,
    > {
        fsm_runtime::__private::Now({ ::core::result::Result::Ok(Self::__create(led)) })
    }
    #[doc(hidden)]
    #[inline]
    pub fn __serve<
        const __REQUEST: ::core::primitive::u8,
        __O: fsm_runtime::__private::ObserverAdapter<Self>,
    >(
        &mut self,
        __input: fsm_runtime::__private::Input<FlashlightEvent, fsm_runtime::Millis>,
        led: &mut impl Led,
        __tally: &mut fsm_runtime::__private::Tally,
        __marks: &mut <Self as fsm_runtime::__private::SubMachine>::Marks,
        __observer: &mut __O,
    ) -> fsm_runtime::__private::Now<
        ::core::result::Result<fsm_runtime::Outcome, ::core::convert::Infallible>,
    > {
        fsm_runtime::__private::Now({
            let __earlier = if __REQUEST == fsm_runtime::__private::request::OFFER {
                fsm_runtime::__private::Tally::set_aside(__tally)
            } else {
                (fsm_runtime::Outcome::Ignored, false)
            };
            let __served = fsm_runtime::__private::scoped(|| -> () {
                let __input = { __input };
                match __REQUEST {
                    fsm_runtime::__private::request::ENTER => {
                        if __input.is_new {
                            __O::started(__observer, self);
                        }
                        Self::__entries_in_state(self, led);
                    }
                    fsm_runtime::__private::request::OFFER => {
                        if let ::core::option::Option::Some(__event) = __input.event {
                            match Self::__step(self, __event, led, __observer) {
                                fsm_runtime::Outcome::Ignored => {}
                                __stepped => {
                                    {
                                        let __counted = __stepped;
                                        fsm_runtime::__private::Tally::count(__tally, __counted);
                                    }
                                    if fsm_runtime::__private::Tally::is_stopped(__tally) {
                                        return;
                                    }
                                }
                            }
                        }
                    }
                    fsm_runtime::__private::request::TIMER => {
                        let __span: ::core::primitive::u32 = 0;
                        let (mut __due, mut __wait) = (
                            ::core::option::Option::None,
                            __span,
                        );
                        match self.__state {
                            __FlashlightTop::On => {
                                if self.__timers[0] <= __wait {
                                    __due = ::core::option::Option::Some(0);
                                    __wait = self.__timers[0];
                                }
                            }
                            __FlashlightTop::Lit | __FlashlightTop::Dark => {
                                if self.__timers[1] <= __wait {
                                    __due = ::core::option::Option::Some(1);
                                    __wait = self.__timers[1];
                                }
                                if self.__timers[0] <= __wait {
                                    __due = ::core::option::Option::Some(0);
                                    __wait = self.__timers[0];
                                }
                            }
                            _ => {}
                        }
                        if let ::core::option::Option::Some(__slot) = __due {
                            {
                                let __counted = Self::__on_timer(
                                    self,
                                    __slot,
                                    led,
                                    __observer,
                                );
                                fsm_runtime::__private::Tally::count(__tally, __counted);
                            }
                        }
                    }
                    _ => {}
                }
            });
            if __REQUEST == fsm_runtime::__private::request::STOP {
                __O::stopped(__observer);
            }
            let __outcome = fsm_runtime::__private::Tally::take_back(__tally, __earlier);
            ::core::result::Result::Ok(__outcome)
        })
    }
    #[doc(hidden)]
    #[inline]
    pub fn __pick(
        &self,
        __event: &FlashlightEvent,
        led: &impl Led,
    ) -> fsm_runtime::__private::Picked {
        use fsm_runtime::__private::Picked as __Picked;
        '__lane_0: {
            match self.__state {
                __FlashlightTop::Off => {
                    match *__event {
                        FlashlightEvent::Click => break '__lane_0 __Picked::Other,
                        _ => {}
                    }
                }
                __FlashlightTop::On => {
                    match *__event {
                        FlashlightEvent::Click => break '__lane_0 __Picked::Other,
                        _ => {}
                    }
                }
                __FlashlightTop::Lit | __FlashlightTop::Dark => {
                    match *__event {
                        FlashlightEvent::Click => break '__lane_0 __Picked::Other,
                        _ => {}
                    }
                }
                _ => {}
            }
            __Picked::Nothing
        }
    }
    #[doc(hidden)]
    #[inline]
    pub fn __is_idle(
        &self,
        __span: ::core::primitive::u32,
        led: &impl Led,
    ) -> ::core::primitive::bool {
        if self.__timers[0] <= __span || self.__timers[1] <= __span {
            return false;
        }
        true
    }
    #[doc(hidden)]
    #[inline]
    pub fn __leaves(
        &self,
    ) -> <Self as fsm_runtime::__private::Lanes<FlashlightState>>::Leaves {
        <Self as fsm_runtime::__private::Lanes<FlashlightState>>::leaves(self)
    }
}
#[doc(hidden)]
#[automatically_derived]
impl fsm_runtime::__private::SubMachine for Flashlight {
    type Calls = fsm_runtime::__private::Blocking;
    type Counts = fsm_runtime::Millis;
    type Failure = fsm_runtime::__private::CannotFail;
    type Marks = ();
    const SETTLES: ::core::primitive::bool = false;
    #[inline]
    fn due(&self) -> ::core::option::Option<::core::primitive::u32> {
        {
            let __running = Self::__running(self);
            fsm_runtime::__private::least::<
                ::core::primitive::u32,
                2,
            >([__running[0], __running[1]])
        }
    }
    #[inline]
    fn pass(&mut self, __span: ::core::primitive::u32) {
        self.__timers[0] = ::core::primitive::u32::wrapping_sub(
            self.__timers[0],
            __span,
        );
        self.__timers[1] = ::core::primitive::u32::wrapping_sub(
            self.__timers[1],
            __span,
        );
    }
}
#[doc(hidden)]
#[automatically_derived]
impl<__Context0: Led> fsm_runtime::__private::RunsWith<__Context0> for Flashlight {
    type Lending = fsm_runtime::__private::Whole;
}
#[automatically_derived]
impl<__Context0: Led> fsm_runtime::prelude::ShutDown<__Context0, ()> for Flashlight {
    #[inline]
    fn shut_down(self, led: &mut __Context0) {
        let mut __machine = self;
        let __tally = &mut fsm_runtime::__private::Tally::new(1000);
        let __input = fsm_runtime::__private::Input::new(
            ::core::default::Default::default(),
            true,
        );
        let __marks = &mut { fsm_runtime::__private::Fresh::NEW };
        let _ = Self::__serve::<
            { fsm_runtime::__private::request::STOP },
            _,
        >(
                &mut __machine,
                __input,
                led,
                __tally,
                __marks,
                &mut fsm_runtime::__private::Unobserved,
            )
            .0;
    }
}
#[automatically_derived]
impl<__Context0: Led> fsm_runtime::prelude::Can<__Context0, FlashlightEvent>
for Flashlight {
    #[inline]
    fn can(
        &self,
        __event: &FlashlightEvent,
        led: &__Context0,
    ) -> ::core::primitive::bool {
        ::core::matches!(
            Self::__pick(self, __event, led), fsm_runtime::__private::Picked::Other
        )
    }
}
#[automatically_derived]
impl<
    __Context0: Led,
> fsm_runtime::prelude::DynMachine<__Context0, FlashlightEvent, fsm_runtime::Millis>
for Flashlight {
    #[inline]
    fn step(
        &mut self,
        __event: FlashlightEvent,
        led: &mut __Context0,
    ) -> fsm_runtime::Outcome {
        Self::step(self, __event, led)
    }
    #[inline]
    fn tick(
        &mut self,
        __dt: fsm_runtime::Millis,
        led: &mut __Context0,
    ) -> fsm_runtime::Outcome {
        Self::tick(self, __dt, led)
    }
    #[inline]
    fn state_name(&self) -> &'static ::core::primitive::str {
        <FlashlightState as fsm_runtime::State>::name(Self::state(self))
    }
    #[inline]
    fn is_done(&self) -> ::core::primitive::bool {
        Self::is_done(self)
    }
    #[inline]
    fn next_timeout(&self) -> ::core::option::Option<fsm_runtime::Millis> {
        Self::next_timeout(self)
    }
}
impl fsm_runtime::State for FlashlightState {}
#[doc(hidden)]
#[automatically_derived]
impl fsm_runtime::__private::Lanes<FlashlightState> for Flashlight {
    type Leaves = [::core::option::Option<FlashlightState>; 1];
    #[inline]
    fn leaves(&self) -> Self::Leaves {
        [::core::option::Option::Some(Self::state(self))]
    }
}
#[automatically_derived]
impl fsm_runtime::Statechart for Flashlight {
    type State = FlashlightState;
    type Time = Millis;
    #[inline]
    fn state(&self) -> FlashlightState {
        Self::state(self)
    }
    #[inline]
    fn is_in(&self, __state: FlashlightState) -> ::core::primitive::bool {
        Self::is_in(self, __state)
    }
    #[inline]
    fn is_done(&self) -> ::core::primitive::bool {
        Self::is_done(self)
    }
    #[inline]
    fn next_timeout(&self) -> ::core::option::Option<fsm_runtime::Millis> {
        Self::next_timeout(self)
    }
    #[inline]
    fn is_polling(&self) -> ::core::primitive::bool {
        Self::is_polling(self)
    }
    const __TIMERS: &'static [(
        &'static ::core::primitive::str,
        ::core::primitive::u16,
        ::core::primitive::u32,
    )] = &[
        ("after 30min", 1, 0),
        ("after 30min", 2, 0),
        ("after 100ms", 3, 1),
        ("after 100ms", 4, 1),
    ];
    #[inline]
    fn __time_left(
        &self,
        __place: ::core::primitive::usize,
    ) -> ::core::option::Option<::core::primitive::u32> {
        *<[_]>::get(&Self::__running(self), __place)?
    }
    #[inline]
    fn __needs_replay(&self) -> ::core::primitive::bool {
        true
    }
}
#[automatically_derived]
impl<__Context0: Led> fsm_runtime::Machine<__Context0> for Flashlight {
    type Event<'__e> = FlashlightEvent where Self: '__e;
    type Output = fsm_runtime::Outcome;
    #[inline]
    fn step<'__e>(
        &mut self,
        __event: FlashlightEvent,
        led: &mut __Context0,
    ) -> fsm_runtime::Outcome
    where
        Self: '__e,
    {
        Self::step(self, __event, led)
    }
    #[inline]
    fn tick(
        &mut self,
        __dt: fsm_runtime::Millis,
        led: &mut __Context0,
    ) -> fsm_runtime::Outcome {
        Self::tick(self, __dt, led)
    }
    #[inline]
    fn step_with<'__e>(
        &mut self,
        __event: FlashlightEvent,
        led: &mut __Context0,
        __observer: &mut (impl fsm_runtime::Observer<
            FlashlightState,
        > + ?::core::marker::Sized),
    ) -> fsm_runtime::Outcome
    where
        Self: '__e,
    {
        Self::step_with(self, __event, led, __observer)
    }
    #[inline]
    fn tick_with(
        &mut self,
        __dt: fsm_runtime::Millis,
        led: &mut __Context0,
        __observer: &mut (impl fsm_runtime::Observer<
            FlashlightState,
        > + ?::core::marker::Sized),
    ) -> fsm_runtime::Outcome {
        Self::tick_with(self, __dt, led, __observer)
    }
}
#[automatically_derived]
impl ::core::fmt::Debug for Flashlight {
    fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        let mut __text = ::core::fmt::Formatter::debug_struct(__formatter, "Flashlight");
        ::core::fmt::DebugStruct::field(
            &mut __text,
            "active",
            &fsm_runtime::__private::List(Self::active(self)),
        );
        ::core::fmt::DebugStruct::finish(&mut __text)
    }
}
#[automatically_derived]
impl ::core::clone::Clone for __FlashlightTop {
    #[inline]
    fn clone(&self) -> Self {
        match self {
            Self::Off {} => Self::Off {},
            Self::On {} => Self::On {},
            Self::Lit {} => Self::Lit {},
            Self::Dark {} => Self::Dark {},
        }
    }
}
#[automatically_derived]
impl ::core::clone::Clone for Flashlight {
    #[inline]
    fn clone(&self) -> Self {
        let __timers = &self.__timers;
        Self {
            __state: <__FlashlightTop as ::core::clone::Clone>::clone(&self.__state),
            __timers: *__timers,
        }
    }
}
