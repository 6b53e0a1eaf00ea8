/** Deadlines, the shared HTTP client, TLS, proxies, retries, and the diagnosis of failed connections. */
@Internal
@NullMarked
package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.Internal;
import org.jspecify.annotations.NullMarked;
