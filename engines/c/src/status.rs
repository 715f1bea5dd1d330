//! Error codes and messages, and the guard that keeps panics from crossing into C.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use housegen::runtime::{DoorError, LoadError};

/// The version of this interface. It changes whenever a program must be compiled again.
pub const HG_VERSION: u32 = 1;

/// The outcome of a call.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HgStatus {
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = 1,
    /// The id of a world, a body or a sight is null, or its object has been destroyed.
    StaleId = 2,
    /// An argument is out of its range.
    BadArgument = 3,
    /// The bytes are damaged, of another kind of file, or of a later format.
    BadFile = 4,
    /// No loaded cell has that room, door or house.
    NotLoaded = 5,
    /// The door is locked.
    Locked = 6,
    /// There is no path between the two points.
    NoPath = 7,
    /// The buffer cannot hold the list. The count says how long that is.
    BufferTooSmall = 8,
    /// There are 65,536 objects of this kind already.
    TooMany = 9,
    /// The library was built from another version of this header.
    WrongVersion = 10,
    /// The library has a bug, which the message describes.
    Internal = 11,
}

pub struct Error {
    status: HgStatus,
    message: String,
}

pub type Result<T = ()> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn new(status: HgStatus, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        Self::new(HgStatus::BadFile, format!("the file cannot be loaded: {error}"))
    }
}

impl From<DoorError> for Error {
    fn from(error: DoorError) -> Self {
        Self::new(if error == DoorError::Locked { HgStatus::Locked } else { HgStatus::NotLoaded }, error.to_string())
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
#[inline]
pub fn guard(body: impl FnOnce() -> Result) -> HgStatus {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => HgStatus::Ok,
        Ok(Err(error)) => record(error),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            record(Error::new(HgStatus::Internal, format!("housegen has a bug: {}", text.unwrap_or("it panicked"))))
        }
    }
}

#[cold]
fn record(Error { status, message }: Error) -> HgStatus {
    // A thread that is ending has no message to set, but still gets its status.
    _ = LAST_ERROR.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    status
}

/// Why the last call on this thread that failed did so, as UTF-8 with a terminator. It is never null, and is valid until the
/// next call on this thread fails.
#[unsafe(no_mangle)]
pub extern "C" fn hg_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Checks that the library matches this header. Call `hg_check_version(HG_VERSION)` before anything else.
#[unsafe(no_mangle)]
pub extern "C" fn hg_check_version(version: u32) -> HgStatus {
    guard(|| match version {
        HG_VERSION => Ok(()),
        _ => {
            let message = format!("the header is version {version}, but the library is version {HG_VERSION}");
            Err(Error::new(HgStatus::WrongVersion, message))
        }
    })
}
