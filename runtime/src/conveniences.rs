//! Small methods on generated types, for what their fields say only together.

use crate::Version;
use crate::container::{ShaderHash, ShaderHashView};
use crate::debug_info::{CompilerVersion, CompilerVersionView};
use crate::legacy::{TokenProgram, TokenProgramView};
use crate::pipeline_state::{PsvBinding, PsvBindingView};
use crate::program::{Program, ProgramView};
use crate::resource_definitions::{ResourceDefinitions, ResourceDefinitionsView};
use crate::runtime_data::{RuntimeFunction, RuntimeFunctionView};
use crate::shader_models::{Capability, ShaderModel};

/// Gives each of the types the same methods.
macro_rules! methods {
    ($($type:ty),+ => $methods:tt) => {
        $(impl $type $methods)+
    };
}

methods!(ShaderHash, ShaderHashView<'_> => {
    /// Whether it holds a hash, as opposed to zeros.
    pub fn is_populated(&self) -> bool {
        self.digest != [0; 16]
    }
});

methods!(
    Program, ProgramView<'_>, TokenProgram, TokenProgramView<'_>, ResourceDefinitions, ResourceDefinitionsView<'_> => {
        /// The shader model that it was compiled for.
        pub fn shader_model(&self) -> Version {
            Version::new(self.major_version.into(), self.minor_version.into())
        }
    }
);

methods!(Program, ProgramView<'_> => {
    /// The version of DXIL that its bitcode is in.
    pub fn dxil_version(&self) -> Version {
        Version::new(self.dxil_major_version.into(), self.dxil_minor_version.into())
    }
});

methods!(CompilerVersion, CompilerVersionView<'_> => {
    /// The compiler's major and minor version.
    pub fn version(&self) -> Version {
        Version::new(self.major_version.into(), self.minor_version.into())
    }
});

methods!(RuntimeFunction, RuntimeFunctionView<'_> => {
    /// The lowest shader model that can run it.
    pub fn min_shader_model(&self) -> Version {
        Version::new(self.min_major_version.into(), self.min_minor_version.into())
    }
});

methods!(PsvBinding, PsvBindingView<'_> => {
    /// The registers that it takes. An unbounded array ends at `u32::MAX`.
    pub fn registers(&self) -> core::ops::RangeInclusive<u32> {
        self.lower_bound..=self.upper_bound
    }
});

impl ShaderModel {
    /// The latest that the tables describe, be it a preview.
    pub const NEWEST: Self = match Self::values() {
        [.., newest, Self::OFFLINE] => *newest,
        _ => panic!("`Offline` is the last row of `ShaderModel`"),
    };

    /// The model that has this version, if the tables know it.
    pub fn of(version: Version) -> Option<Self> {
        Self::values().iter().copied().find(|model| model.version() == version)
    }
}

impl Capability {
    /// The first shader model that has it.
    pub const fn since(self) -> Version {
        self.model().version()
    }
}
