package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Builds a folder of a repository as {@code kustomize build} would. */
@Restricted(NoExternalUse.class)
public final class Kustomize {
    public static final List<String> FILE_NAMES = List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

    private static final Set<String> FIELDS = Set.of(
            "apiVersion",
            "kind",
            "metadata",
            "resources",
            "components",
            "namePrefix",
            "nameSuffix",
            "commonAnnotations",
            "patchesStrategicMerge",
            "patches",
            "namespace",
            "labels",
            "patchesJson6902",
            "images");

    private final Function<String, Optional<InputText>> files;
    private final Set<String> building = new HashSet<>();
    private final Map<String, Supplier<List<Document>>> parsed = new HashMap<>();
    private final Renames renames = new Renames();
    private final List<String> warnings = new ArrayList<>();

    /** @param files reads a path from the repository's root */
    public Kustomize(Function<String, Optional<InputText>> files) {
        this.files = files;
    }

    /** The kustomization file of a folder, if it has one. */
    public Optional<InputText> find(String folder) {
        return FILE_NAMES.stream()
                .flatMap(name -> files.apply(folder.isEmpty() ? name : folder + "/" + name).stream())
                .findFirst();
    }

    /** The settings that had no effect on what was built. kustomize ignores them without a warning. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Gives the documents of a text that is being parsed elsewhere. The first file with that text takes them. */
    public void expect(String text, Supplier<List<Document>> documents) {
        parsed.put(text, documents);
    }

    Renames renames() {
        return renames;
    }

    public List<ObjectNode> build(String folder) {
        var objects = new ArrayList<ObjectNode>();
        build(folder, root(find(folder).orElseThrow()), objects);
        renames.checkReferences(objects);
        return objects;
    }

    private static KustomizationValue root(InputText text) {
        return DocumentParser.parse(text).stream()
                .findFirst()
                .map(document -> new KustomizationValue(document, ""))
                .orElseThrow(
                        () -> Failure.invalid(text.name() + " is empty.", "List the resources in it, or delete it."));
    }

    /** @param objects empty, but for a component, which changes what its parent has so far */
    private void build(String folder, KustomizationValue root, List<ObjectNode> objects) {
        root.allowOnly(FIELDS);
        if (!building.add(folder)) {
            throw root.failure("this folder includes itself.", "Remove the loop from resources or components.");
        }
        root.items("resources").forEach(resource -> add(objects, resource, load(folder, resource)));
        for (KustomizationValue entry : root.items("components")) {
            KustomizationValue component = component(folder, entry)
                    .orElseThrow(() -> entry.failure(
                            "\"" + entry.text()
                                    + "\" is not a folder of this repository with a kustomization of the kind Component.",
                            "Check the path and the kind. Remote components are not supported."));
            build(resolve(folder, entry), component, objects);
        }
        building.remove(folder);

        root.items("patchesStrategicMerge").forEach(entry -> apply(strategicMerge(folder, entry), objects));
        root.items("patches").stream()
                .map(entry -> patch(folder, entry))
                // kustomize allows an empty patch only in this list.
                .filter(patch -> !patch.isEmpty())
                .forEach(patch -> apply(patch, objects));
        Transformers.namespace(root.at("namespace"), objects);
        renames.apply(root.at("namePrefix"), name -> root.at("namePrefix").text() + name, objects);
        renames.apply(
                root.at("nameSuffix"), name -> name + root.at("nameSuffix").text(), objects);
        root.items("labels").forEach(entry -> Transformers.labels(entry, objects));
        Transformers.annotations(root.at("commonAnnotations"), objects);
        root.items("patchesJson6902").forEach(entry -> apply(patch(folder, entry), objects));
        for (KustomizationValue entry : root.items("images")) {
            if (!Transformers.images(entry, objects)) {
                warnings.add(entry.located(
                        "no container has the image " + entry.at("name").text() + ". Check its name."));
            }
        }
    }

    /** The kustomization of a component that a folder lists, if the repository has it. */
    Optional<KustomizationValue> component(String folder, KustomizationValue entry) {
        return find(resolve(folder, entry)).map(Kustomize::root).filter(Kustomize::isComponent);
    }

    private static boolean isComponent(KustomizationValue root) {
        return root.at("kind").text().equals("Component");
    }

    private void apply(Patch patch, List<ObjectNode> objects) {
        if (!patch.apply(objects)) {
            warnings.add(patch.entry().located("this patch matches no object. Check its target."));
        }
    }

    private List<ObjectNode> load(String folder, KustomizationValue resource) {
        String path = resolve(folder, resource);
        Optional<InputText> file = files.apply(path);
        if (file.isPresent()) {
            return Optional.ofNullable(parsed.remove(file.get().content()))
                    .map(Supplier::get)
                    .orElseGet(() -> DocumentParser.parse(file.get()))
                    .stream()
                    .map(Kustomize::object)
                    .toList();
        }
        KustomizationValue base = root(find(path)
                .orElseThrow(() -> resource.failure(
                        "\"" + resource.text()
                                + "\" is not a file, or a folder with a kustomization, in this repository.",
                        "Check the path. Remote bases are not supported.")));
        if (isComponent(base)) {
            throw resource.failure("\"" + resource.text() + "\" is a component.", "List it under components.");
        }
        var objects = new ArrayList<ObjectNode>();
        build(path, base, objects);
        return objects;
    }

    private static ObjectNode object(Document document) {
        var whole = new KustomizationValue(document, "");
        if (document.kind().isEmpty()
                || document.name().isEmpty()
                || whole.at("apiVersion").text().isEmpty()) {
            throw whole.failure("this is not a Kubernetes object.", "Add apiVersion, kind and metadata.name.");
        }
        if (document.tree().has("sops")) {
            throw whole.failure(
                    "this object is encrypted with SOPS.",
                    "Move it out of the folder with Flux's manifests. Flux decrypts it in any other folder.");
        }
        return document.tree();
    }

    private static void add(List<ObjectNode> objects, KustomizationValue resource, List<ObjectNode> more) {
        for (ObjectNode object : more) {
            if (objects.stream().anyMatch(other -> ObjectName.of(other).equals(ObjectName.of(object)))) {
                throw resource.failure(
                        ObjectName.of(object) + " is declared twice.", "Use a patch to change an object.");
            }
            objects.add(object);
        }
    }

    Patch strategicMerge(String folder, KustomizationValue entry) {
        return new Patch(entry, entry.text().contains("\n") ? entry.inline() : file(folder, entry), renames);
    }

    Patch patch(String folder, KustomizationValue entry) {
        if (entry.at("patch").exists() == entry.at("path").exists()) {
            throw entry.failure("a patch needs either patch or path.", "Set exactly one of them.");
        }
        if (entry.at("patch").node().isTextual() && entry.at("patch").text().isBlank()) {
            throw Patch.empty(entry);
        }
        return new Patch(
                entry,
                entry.at("path").exists()
                        ? file(folder, entry.at("path"))
                        : entry.at("patch").inline(),
                renames);
    }

    private InputText file(String folder, KustomizationValue path) {
        return files.apply(resolve(folder, path))
                .orElseThrow(() -> path.failure("the file \"" + path.text() + "\" does not exist.", "Check the path."));
    }

    static String resolve(String folder, KustomizationValue path) {
        var names = new ArrayDeque<String>();
        for (String name : (folder + "/" + path.text()).split("/", -1)) {
            if (name.equals("..") ? names.pollLast() == null : path.text().startsWith("/")) {
                throw path.failure(
                        "\"" + path.text() + "\" is outside the repository.", "Use a relative path within it.");
            }
            if (!name.matches("\\.{0,2}")) {
                names.add(name);
            }
        }
        return String.join("/", names);
    }
}
