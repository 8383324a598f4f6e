//! A `var`, in an action that the checks follow by it.

use core::fmt;
use core::ops::Deref;

/// It has no `DerefMut`, so only `set!` can change the value. And the action's mentions of the name
/// become calls of [`Var::get`], so no other variable can take that name unnoticed.
pub struct Var<'a, T>(&'a mut T);

impl<'a, T> Var<'a, T> {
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

impl<T> Deref for Var<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.0
    }
}

/// For a name that a format string captures.
macro_rules! formats {
    ($($format:ident)*) => {$(
        impl<T: fmt::$format> fmt::$format for Var<'_, T> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::$format::fmt(&*self.0, formatter)
            }
        }
    )*};
}

formats!(Display Debug Binary Octal LowerHex UpperHex LowerExp UpperExp);
