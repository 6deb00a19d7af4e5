/** What the detectors share: the culprit on a stack, advice, allowances, findings and the log thread. Internal. */
@NullMarked
package dev.offload.detection.findings;

import org.jspecify.annotations.NullMarked;
