//! Why FXC's program cannot be listed, assembled or edited.

dxschema_diagnostic::message_error! {
    /// Why FXC's program cannot be listed, assembled or edited.
    pub(crate) struct FxcError;
}

impl From<dxschema::Error> for FxcError {
    fn from(error: dxschema::Error) -> Self {
        Self::new(error)
    }
}

impl From<dxschema_fxc::Error> for FxcError {
    fn from(error: dxschema_fxc::Error) -> Self {
        Self::new(error)
    }
}
