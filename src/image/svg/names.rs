//! The allowlists of element and attribute names. They exclude what runs code, loads a document or only
//! describes the file.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

type NameSet = LazyLock<FxHashSet<&'static str>>;

fn split_names(names: &'static str) -> FxHashSet<&'static str> {
    names.split_whitespace().collect()
}

/// Elements that are rendered only where another element references them.
pub(super) static RESOURCE_ELEMENTS: NameSet =
    LazyLock::new(|| split_names("clipPath filter linearGradient marker mask pattern radialGradient symbol"));

pub(super) static ANIMATION_ELEMENTS: NameSet =
    LazyLock::new(|| split_names("animate animateMotion animateTransform set"));

/// SVG elements that paint something themselves.
pub(super) static GRAPHICS_ELEMENTS: NameSet = LazyLock::new(|| {
    split_names("circle ellipse foreignObject image line path polygon polyline rect text textPath tspan use")
});

/// The SVG elements that are in none of the sets above.
pub(super) static OTHER_SVG_ELEMENTS: NameSet = LazyLock::new(|| {
    split_names(
        "a defs feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting
        feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage
        feMerge feMergeNode feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence g
        mpath stop style svg switch view",
    )
});

pub(super) static HTML_BLOCK_ELEMENTS: NameSet = LazyLock::new(|| {
    split_names(
        "article aside blockquote body caption center dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6 header
        hr html li main nav ol p pre section table tbody td tfoot th thead tr ul",
    )
});

pub(super) static OTHER_HTML_ELEMENTS: NameSet = LazyLock::new(|| {
    split_names(
        "a abbr b bdi bdo big br cite code col colgroup del dfn em font head i img ins kbd label mark nobr q rp rt
        ruby s samp small span strike strong style sub sup time tt u var wbr",
    )
});

/// Attributes that are also CSS properties.
pub(super) static PRESENTATION_ATTRIBUTES: NameSet = LazyLock::new(|| {
    split_names(
        "alignment-baseline background-color baseline-shift clip clip-path clip-rule color color-interpolation
        color-interpolation-filters color-rendering cx cy d direction display dominant-baseline fill fill-opacity
        fill-rule filter flood-color flood-opacity font-family font-optical-sizing font-size font-size-adjust
        font-stretch font-style font-variant font-variation-settings font-weight glyph-orientation-vertical height
        letter-spacing lighting-color marker-end marker-mid marker-start mask mask-type opacity overflow paint-order
        pointer-events r rx ry shape-rendering stop-color stop-opacity stroke stroke-dasharray stroke-dashoffset
        stroke-linecap stroke-linejoin stroke-miterlimit stroke-opacity stroke-width text-anchor text-decoration
        text-rendering transform transform-origin unicode-bidi vector-effect visibility width word-spacing
        writing-mode x y",
    )
});

/// The other SVG attributes, followed by those of HTML and MathML.
pub(super) static OTHER_ATTRIBUTES: NameSet = LazyLock::new(|| {
    split_names(
        "accumulate additive amplitude attributeName attributeType azimuth baseFrequency begin bias by calcMode class
        clipPathUnits diffuseConstant divisor dur dx dy edgeMode elevation end exponent filterUnits fr from fx fy
        gradientTransform gradientUnits href id image-rendering in in2 intercept k1 k2 k3 k4 kernelMatrix
        kernelUnitLength keyPoints keySplines keyTimes lang lengthAdjust limitingConeAngle markerHeight markerUnits
        markerWidth maskContentUnits maskUnits max media method min mode numOctaves offset operator order orient path
        pathLength patternContentUnits patternTransform patternUnits points pointsAtX pointsAtY pointsAtZ
        preserveAlpha preserveAspectRatio primitiveUnits radius refX refY repeatCount repeatDur requiredExtensions
        requiredFeatures restart result rotate scale seed side slope spacing specularConstant specularExponent spreadMethod
        startOffset stdDeviation stitchTiles style surfaceScale systemLanguage tableValues target targetX targetY
        textLength to type values viewBox x1 x2 xChannelSelector y1 y2 yChannelSelector z
        align bgcolor border cellpadding cellspacing colspan dir face hidden mathvariant rowspan size src start valign",
    )
});
