/** Deadlines, the shared HTTP client, TLS, proxies, retries, and the diagnosis of failed connections. */
@NullMarked
package io.jenkins.plugins.gitopsapply.net;

import org.jspecify.annotations.NullMarked;
