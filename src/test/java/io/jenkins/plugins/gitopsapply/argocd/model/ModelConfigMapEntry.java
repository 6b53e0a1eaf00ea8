package io.jenkins.plugins.gitopsapply.argocd.model;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.kind.TrustMaterial;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An entry of one of Argo CD's ConfigMaps. Other tests have entries there too, so it is only ever changed through Argo CD. */
final class ModelConfigMapEntry extends ModelObject {
    private final String configMap;
    private final String key;
    private final Function<Declaration, String> make;
    private final Map<Declaration, String> made = new HashMap<>();

    private ModelConfigMapEntry(
            String kind, String name, String configMap, String key, Function<Declaration, String> make) {
        super(kind, name);
        this.configMap = configMap;
        this.key = key;
        this.make = make;
    }

    /** A new secret version is a renewal, with the same subject. */
    static ModelObject certificate() {
        String host = Lab.unique("model") + ".example.com";
        return new ModelConfigMapEntry(
                "TLSCertificate",
                host,
                "argocd-tls-certs-cm",
                host,
                declaration -> TrustMaterial.certificate("/CN=" + mark(declaration)));
    }

    static ModelObject hostKey() {
        String host = Lab.unique("model") + ".example.com";
        return new ModelConfigMapEntry(
                "SSHKnownHost",
                host + " ssh-ed25519",
                "argocd-ssh-known-hosts-cm",
                "ssh_known_hosts",
                declaration -> host + " " + TrustMaterial.hostKey(declaration.version()));
    }

    static ModelObject gpgKey() {
        var keyring = new TrustMaterial.Keyring();
        return new ModelConfigMapEntry(
                "GPGKey",
                keyring.id(),
                "argocd-gpg-keys-cm",
                keyring.id(),
                declaration -> keyring.expiringIn((declaration.version() + 1) + "w"));
    }

    private String value(Declaration declaration) {
        return made.computeIfAbsent(declaration.declaredBy(Declaration.Declarer.NOBODY), make);
    }

    @Override
    String manifest(Declaration declaration, List<ModelObject> children) {
        return Declarations.configMap(configMap, key, value(declaration));
    }

    @Override
    List<String> marks(Declaration declaration) {
        return List.of(value(declaration).strip());
    }

    @Override
    StoredObject read() {
        String value = Cluster.get("configmaps", "argocd", configMap)
                .path("data")
                .path(key)
                .asText();
        String entry = is("SSHKnownHost")
                ? value.lines().filter(line -> line.startsWith(name)).collect(joining("\n"))
                : value;
        return entry.isEmpty() ? StoredObject.ABSENT : new StoredObject(name, entry, "", "", false);
    }

    @Override
    void writeByHand(Declaration declaration) {
        ManifestRun.given(manifest(declaration)).apply().succeeded();
    }

    @Override
    void deleteByHand() {
        ManifestRun.given(manifest(new Declaration(Declaration.Declarer.NOBODY, 0, 0)))
                .destroy()
                .succeeded();
    }
}
