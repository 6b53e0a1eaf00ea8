package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** The contract for a kind that is an entry of a ConfigMap. */
abstract class TrustContract extends KindContract {
    private final String configMap;
    private final Map<Integer, String> values = new HashMap<>();

    TrustContract(String configMap) {
        this.configMap = configMap;
    }

    abstract String key();

    abstract String make(int version);

    @Override
    String manifest(int version) {
        return Declarations.configMap(configMap, key(), value(version));
    }

    @Override
    String nameToGet() {
        return key();
    }

    @Override
    boolean exports() {
        return false;
    }

    @Override
    int stored() {
        String stored = Cluster.get("configmaps", "argocd", configMap)
                .path("data")
                .path(key())
                .asText();
        return IntStream.of(1, 2)
                .filter(version -> stored.contains(value(version).strip()))
                .sum();
    }

    @Override
    void drift() {
        Cluster.patch("configmaps", "argocd", configMap, manifest(1));
    }

    private String value(int version) {
        return values.computeIfAbsent(version, this::make);
    }
}
