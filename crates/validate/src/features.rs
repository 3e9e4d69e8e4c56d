//! Features that the target lacks.

use dxschema_runtime::Error;
use dxschema_runtime::shader_flags::{FeatureFlags, FeatureInfo};

use super::{Checker, rules};
use crate::generated::validation::FeatureAlias;
use dxschema_reflect::analysed::Survey;
use dxschema_reflect::flags::Analysis;
use dxschema_reflect::reflect::Reflection;

/// The feature that `name` spells, or the two that `low-precision` does.
///
/// Case, punctuation and a plural `s` do not count. The name may be ours, LLVM's, that of a `D3D_SHADER_REQUIRES_`
/// constant, the feature's description, or a short form such as `int64`.
pub fn features_named(name: &str) -> Option<FeatureFlags> {
    let wanted = essence(name);
    let is_wanted = |name: Option<&str>| name.is_some_and(|name| essence(name) == wanted);
    let mut features = FeatureFlags::values().iter().copied();
    let own = features.find(|flag| [flag.name(), flag.llvm_name(), flag.description()].into_iter().any(is_wanted));
    own.or_else(|| FeatureAlias::values().iter().find(|alias| is_wanted(alias.name())).map(|alias| alias.features()))
}

/// Like [`features_named`], with an error that names the nearest feature, or all.
pub fn find_features(name: &str) -> Result<FeatureFlags, Error> {
    features_named(name).ok_or_else(|| {
        let known: Vec<&str> = FeatureFlags::values().iter().filter_map(|flag| flag.name()).collect();
        let hint = dxschema_diagnostic::did_you_mean(name, known.iter().copied());
        let hint = hint.unwrap_or_else(|| format!("the features are {}", known.join(", ")));
        Error::invalid(format_args!("no feature has this name; {hint}"))
    })
}

fn essence(name: &str) -> String {
    let letters: String = name.to_ascii_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
    // The last two tell `Max64UAVs` from `64_UAVS`, and `DX11_1_DoubleExtensions` from `11_1_DOUBLE_EXTENSIONS`.
    let prefixes = ["d3dshaderrequires", "d3dshaderfeature", "max", "dx"];
    let rest = prefixes.iter().fold(letters.as_str(), |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    rest.strip_suffix('s').unwrap_or(rest).to_owned()
}

impl Checker<'_> {
    pub(super) fn dxil_features(&mut self, survey: &Survey) {
        let listed = self.container.view::<FeatureInfo>().ok().flatten().map(|info| info.flags).unwrap_or_default();
        // Some flags are kept for single functions only.
        let of_functions = survey.functions.iter().flat_map(|function| function.own.to_feature().iter());
        let needed = of_functions.filter(|flag| flag.per_function()).fold(listed, |all, flag| all | flag);
        let denied = (needed | survey.flags.to_feature()) & self.options.denied_features;
        if denied.is_empty() {
            return;
        }
        // This reads the module again, to name resources from `STAT`.
        let analysis = Analysis::of(&self.container).ok().flatten();
        for feature in denied.iter() {
            let cause = analysis.as_ref().and_then(|analysis| {
                let user = || analysis.functions.iter().find(|function| function.own.to_feature().contains(feature));
                let cause = analysis.cause_of(feature).map(ToString::to_string);
                cause.or_else(|| user().map(|function| format!("the function `{}`", function.name)))
            });
            self.deny(feature, cause);
        }
    }

    pub(super) fn fxc_features(&mut self, container: &Reflection) {
        let models = container.embedded.iter().chain([container]).filter_map(|shader| shader.shader_model);
        self.findings.extend(models.max().and_then(|model| self.options.judge_model(model)));
        let needed = container.embedded.iter().fold(container.features, |all, shader| all | shader.features);
        for feature in (needed & self.options.denied_features).iter() {
            self.deny(feature, None);
        }
    }

    fn deny(&mut self, feature: FeatureFlags, cause: Option<String>) {
        let description = feature.description().map(|text| format!(" ({text})")).unwrap_or_default();
        let cause = cause.map_or("its SFI0 part lists it".to_owned(), |cause| format!("the cause is {cause}"));
        let message = format!("the shader needs the denied feature {feature}{description}; {cause}");
        self.add(rules::FEATURE_DENIED.finding(message));
    }
}
