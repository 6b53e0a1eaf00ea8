package io.jenkins.plugins.gitopsapply.argocd.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.stream.Stream;

/**
 * Takes the place of a schema that the server does not publish. It knows Argo CD's fields by name alone, which is enough
 * to give variables and numbers their types. Any field may stand anywhere, and an unknown one is sent as it was written.
 */
final class KnownFields {
    /** The definition that has every known field as a property. */
    static final String ALL = "fields";

    private static final String TEXTS = """
            annotationSelector api apiVersion apiVersions applications applicationsSync appSecretName args array
            azureActiveDirectoryEndpoint azureServicePrincipalClientId azureServicePrincipalClientSecret
            azureServicePrincipalTenantId bearerToken branchMatch caData certData chart cloneProtocol clusterName
            clusters command components configMapName configMapRef defaultServiceAccount deletionOrder description
            duration elementsYaml exclude finalizers gcpServiceAccountKey githubAppEnterpriseBaseUrl githubAppPrivateKey
            goTemplateOptions group groups id images include installHint jqPathExpressions jsonPointers key keyData
            keyID keys kind kubeVersion labelMatch labelSelector libs managedFieldsManagers maxDuration mergeKeys mode
            name namePrefix namespace namespaces nameSuffix noProxy operator organization owner password patch path
            pathParamPrefix pathsDoNotExist pathsExist policies profile project proxy proxyUrl pullRequestState ref
            refreshRequestedAt region releaseName repo repositoryMatch repoURL revision role roleARN schedule secretName
            server serverName serverVersion sourceNamespaces sourceRepos sshPrivateKey string syncOptions tagPrefix
            targetBranch targetBranchMatch targetRevision teamProject templatePatch timeZone titleMatch
            tlsClientCertData tlsClientCertKey topic type url user username value valueFiles version""";
    private static final String BOOLEANS = """
            allBranches allowEmpty andOperator applyNestedSelectors clusterResources code commonAnnotationsEnvsubst
            continueOnRepoNotFoundError disableCompression disableExtensionFilter enabled enableLfs enableOCI
            excludeArchivedRepos flatList forceCommonAnnotations forceCommonLabels forceHttpBasicAuth forceString
            goTemplate ignoreMissingComponents ignoreMissingValueFiles includeArchivedRepos includeSharedProjects
            includeSubgroups inheritedCreds insecure insecureIgnoreHostKey insecureOCIForceHttp labelIncludeTemplates
            labelWithoutSelector manualSync passCredentials permitOnlyProjectScopedClusters preserveResourcesOnDeletion
            provideClusterInfo prune recurse refresh selfHeal skipCrds skipSchemaValidation skipTests syncOverrun
            useAzureWorkloadIdentity warn webhookManifestCacheWarmDisabled""";
    private static final String INTEGERS = """
            depth exp factor githubAppID githubAppInstallationID iat limit requeueAfterSeconds revisionHistoryLimit
            shard""";
    /** Their keys are the user's own, and all values in them are text. */
    private static final String MAPS = "annotations commonAnnotations commonLabels env labels map matchLabels values";

    private static final String FREE_FORM = "count elements input maxUpdate valuesObject";

    /** A Secret's keys are not the API's fields, so one that is not listed here cannot be passed on. */
    private static final String REMOTE = """
            azureActiveDirectoryEndpoint azureServicePrincipalClientId azureServicePrincipalClientSecret
            azureServicePrincipalTenantId bearerToken enableOCI forceHttpBasicAuth gcpServiceAccountKey
            githubAppEnterpriseBaseUrl githubAppID githubAppInstallationID githubAppPrivateKey insecureOCIForceHttp
            noProxy password proxy sshPrivateKey tlsClientCertData tlsClientCertKey type useAzureWorkloadIdentity
            username""";

    private static final String REPOSITORY_ONLY = """
            depth enableLfs insecure insecureIgnoreHostKey name project webhookManifestCacheWarmDisabled""";

    private KnownFields() {}

    /** In the shape of the definitions in {@code /swagger.json}. */
    static JsonNode definitions() {
        ObjectNode definitions = Json.object();
        ObjectNode fields = definitions.putObject(ALL).putObject("properties");
        names(TEXTS).forEach(name -> fields.set(name, unchecked().put("text", true)));
        names(MAPS)
                .forEach(name -> fields.set(name, unchecked().put("text", true).put("map", true)));
        names(BOOLEANS).forEach(name -> fields.putObject(name).put("type", "boolean"));
        names(INTEGERS).forEach(name -> fields.putObject(name).put("type", "integer"));
        names(FREE_FORM).forEach(fields::putObject);
        fields.putObject("options")
                .put("type", "object")
                .putObject("additionalProperties")
                .put("type", "boolean");
        // These names mean something else elsewhere.
        ObjectNode gitPath = unchecked();
        gitPath.withObject("/properties/exclude").put("type", "boolean");
        names("directories files").forEach(name -> fields.set(name, gitPath));
        fields.set("execProviderConfig", unchecked());
        fields.withObject("/execProviderConfig/properties").putObject("config");

        names("v1ObjectMeta v1alpha1Application v1alpha1ApplicationSet v1alpha1AppProject v1alpha1Cluster")
                .forEach(name -> definitions.set(name, unchecked()));

        definitions.set("v1alpha1RepoCreds", only(REMOTE + " url", fields));
        definitions.set("v1alpha1Repository", only(REMOTE + " " + REPOSITORY_ONLY, fields));
        return definitions;
    }

    static ObjectNode unchecked() {
        return Json.object().put("unchecked", true);
    }

    private static JsonNode only(String names, ObjectNode fields) {
        ObjectNode type = Json.object().put("type", "object");
        return type.set("properties", fields.deepCopy().retain(names(names).toList()));
    }

    private static Stream<String> names(String words) {
        return Stream.of(words.split("\\s+"));
    }
}
