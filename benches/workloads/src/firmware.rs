//! Exports each contender as a symbol `workload.contender`, from which the linker can keep just
//! the code that it needs.

macro_rules! contenders {
    ($($module:ident::$workload:ident { $($always:ident),*; $($peer:ident),* })*) => {$(
        $(root!($module::$workload, $always);)*
        $(#[cfg(feature = "peers")] root!($module::$workload, $peer);)*
    )*};
}

macro_rules! root {
    ($module:ident::$workload:ident, $contender:ident) => {
        const _: () = {
            use workload::{Contender, Workload};
            use $module::{$contender::Machine, $workload as Load};
            type World = <Load as Workload>::World;

            // In a section of its own, which is not counted as code.
            #[unsafe(export_name = concat!(stringify!($module), ".", stringify!($contender)))]
            #[unsafe(link_section = concat!(".root.", stringify!($module), stringify!($contender)))]
            static ROOT: (
                fn(&mut World) -> Machine,
                fn(&mut Machine, <Load as Workload>::Input, &mut World),
            ) = (Contender::<Load>::begin, Contender::<Load>::feed);
        };
    };
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
