//! A `var`, in an action that the checks follow by it.

use core::fmt;
use core::ops::Deref;

/// It has no `DerefMut`, so only `set!` can change the value. And the action's mentions of the name
/// become calls of [`Var::get`], so no other variable can take that name unnoticed. Each `var` has its
/// own `ID`, so that a macro can't swap two of them.
pub struct Var<'a, T, const ID: usize>(&'a mut T);

impl<'a, T, const ID: usize> Var<'a, T, ID> {
    #[inline(always)]
    pub fn new(field: &'a mut T) -> Self {
        Self(field)
    }

    #[inline(always)]
    pub fn get(this: &Self) -> &T {
        this.0
    }

    /// The value comes first, since it may read the `var`.
    #[inline(always)]
    pub fn set(value: T, this: &mut Self) {
        *this.0 = value;
    }
}

impl<T, const ID: usize> Deref for Var<'_, T, ID> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0
    }
}

/// For a name that a format string captures.
macro_rules! formats {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format, const ID: usize> fmt::$format for Var<'_, T, ID> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::$format::fmt(&*self.0, formatter)
            }
        }
    )*};
}

formats!(Display Debug Binary Octal LowerHex UpperHex LowerExp UpperExp);
