//! Why FXC's program cannot be listed, assembled or edited.

dxschema_diagnostic::message_error! {
    /// Why FXC's program cannot be listed, assembled or edited.
    pub struct FxcError;
}

impl From<dxschema_runtime::Error> for FxcError {
    fn from(error: dxschema_runtime::Error) -> Self {
        Self::new(error)
    }
}

impl From<dxschema_fxc::Error> for FxcError {
    fn from(error: dxschema_fxc::Error) -> Self {
        Self::new(error)
    }
}

impl From<FxcError> for dxschema_runtime::Error {
    fn from(error: FxcError) -> Self {
        Self::wrap(dxschema_runtime::ErrorKind::Malformed, error)
    }
}
