package io.jenkins.plugins.gitopsapply.jenkins.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * Keeps test controllers off the network.
 *
 * <p>The harness starts its update-site proxy, on all interfaces, at every boot and has no switch for that. It does so
 * through a lazy singleton, so this fills the singleton first with an instance whose constructor never ran. The update
 * site then points at port 0, where nothing can listen.
 *
 * <p>This class doubles as a Java agent for controllers in their own JVM, so it must use only the JDK and have no
 * nested classes.
 */
public final class Offline implements ClassFileTransformer {
    private static final Map<String, String> PROPERTIES = Map.of(
            "hudson.model.UpdateCenter.updateCenterUrl", "file:/no-update-site/",
            "hudson.model.UpdateCenter.never", "true",
            "hudson.model.DownloadService.never", "true",
            // The daily check ignores the two above for tool metadata, unless that is never due.
            "hudson.model.DownloadService$Downloadable.defaultInterval", "9000000000000",
            "hudson.model.UsageStatistics.disabled", "true",
            // The TCP agent listener binds all interfaces. Inbound agents use WebSocket instead.
            "jenkins.model.Jenkins.slaveAgentPort", "-1");

    /** Silences this JVM. */
    static void apply() {
        PROPERTIES.forEach(System::setProperty);
        preemptProxy(Offline.class.getClassLoader());
    }

    /** Options that every {@code RealJenkinsExtension} must be given. */
    public static String[] javaOptions() {
        List<String> options = new ArrayList<>();
        PROPERTIES.forEach((name, value) -> options.add("-D" + name + "=" + value));
        options.add("-javaagent:" + agentJar());
        return options.toArray(String[]::new);
    }

    public static void premain(String arguments, Instrumentation instrumentation) {
        instrumentation.addTransformer(new Offline());
    }

    /** Changes no bytecode: only notices which class loader holds the harness. */
    @Override
    public byte @Nullable [] transform(
            ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
        if ("org/jvnet/hudson/test/JenkinsRule".equals(name)) {
            try {
                preemptProxy(loader);
            } catch (RuntimeException | LinkageError e) {
                // The JVM would swallow this and go on to start the proxy.
                System.err.println(e);
                Runtime.getRuntime().halt(1);
            }
        }
        return null;
    }

    private static void preemptProxy(ClassLoader loader) {
        try {
            Class<?> proxy = Class.forName("org.jvnet.hudson.test.JavaNetReverseProxy2", true, loader);
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Object unstarted = unsafe.getMethod("allocateInstance", Class.class)
                    .invoke(field(unsafe, "theUnsafe").get(null), proxy);
            field(proxy, "INSTANCE").set(null, unstarted);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot keep the harness's update-site proxy from starting", e);
        }
    }

    private static Field field(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static Path agentJar() {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", Offline.class.getName());
        String entry = Offline.class.getName().replace('.', '/') + ".class";
        try {
            Path jar = Files.createTempFile("offline", ".jar");
            jar.toFile().deleteOnExit();
            try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
                    InputStream in = Offline.class.getResourceAsStream("/" + entry)) {
                out.putNextEntry(new JarEntry(entry));
                in.transferTo(out);
            }
            return jar;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
