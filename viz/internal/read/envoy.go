package read

import (
	"cmp"
	"slices"

	"ringscope/ring"
	"ringscope/viz/internal/format"
	"ringscope/viz/internal/model/fleet"
)

// These bound a whole file, since aliases and shared service names let a short one repeat a cluster many times.
const (
	maxEnvoyClusters = 1 << 15
	maxEnvoyHosts    = 4 * ring.MaxServers
)

// An envoyFile is what the documents of one file say about clusters.
type envoyFile struct {
	sources     []envoySource
	assignments map[string]*envoyAssignment // those outside a cluster, by cluster_name
	routes      map[string]*envoyRoutes     // by the cluster that they lead to
	hostsRead   int
}

// An envoySource is a part of the file that gives one pool.
type envoySource struct {
	name string
	node node
	read func(*envoyCluster) error
}

// An envoyAssignment is a ClusterLoadAssignment from endpoint discovery or a configuration dump.
type envoyAssignment struct {
	node
	inDump     bool
	repeatedOn int // the line of another one with the same name
	hasCluster bool
	err        error // from checking its fields
}

// envoyPools finds clusters at any depth: alone, in a bootstrap, in a discovery
// response, in a configuration dump or in the JSON of the /clusters page.
func envoyPools(documents []node) ([]fleet.Pool, error) {
	f := envoyFile{assignments: map[string]*envoyAssignment{}, routes: map[string]*envoyRoutes{}}
	for _, root := range documents {
		// A dump lists the bootstrap's clusters again in its clusters section.
		hasClusters := slices.ContainsFunc(root.get("configs").items(), func(n node) bool { return n.typeName() == "ClustersConfigDump" })
		root.walk("", 0, func(key string, n node) bool {
			outdated := namesField(key, "error_state") || namesField(key, "draining_state") || hasClusters && key == "bootstrap"
			return !outdated && len(f.sources) <= maxEnvoyClusters && !f.collect(key, n)
		})
	}
	if len(f.sources) > maxEnvoyClusters {
		return nil, tooManyEnvoyClusters(f.sources[maxEnvoyClusters].node.Line)
	}
	for _, source := range f.sources {
		if assignment := f.assignments[serviceName(source.node)]; assignment != nil && isEnvoyCluster(source.node) {
			assignment.hasCluster = true
		}
	}
	var pools []fleet.Pool
	for _, source := range f.sources {
		if assignment := f.assignments[source.name]; assignment != nil && assignment.node == source.node && assignment.hasCluster {
			continue
		}
		c := newEnvoyCluster(source.name, source.node.Line)
		c.file, c.node = &f, source.node
		pools = append(pools, c.finish(source.read(c)))
		if f.hostsRead > maxEnvoyHosts {
			return nil, errorAt(source.node.Line, "the file's clusters are over the limit of %s endpoints in all", format.Count(maxEnvoyHosts))
		}
	}
	return pools, nil
}

func tooManyEnvoyClusters(line int) error {
	return errorAt(line, "over the limit of %s clusters", format.Count(maxEnvoyClusters))
}

// collect records a mapping, and reports whether it knew what the mapping is.
func (f *envoyFile) collect(key string, n node) bool {
	switch {
	case n.get("kind").text() == "DestinationRule":
		f.sources = append(f.sources, envoySource{n.get("metadata", "name").text(), n.get("kind"), refuseDestinationRule})
	case isEnvoyCluster(n):
		f.sources = append(f.sources, envoySource{n.get("name").text(), n, (*envoyCluster).readCluster})
	case n.get("host_statuses").present():
		f.sources = append(f.sources, envoySource{n.get("name").text(), n, (*envoyCluster).readClusterStatus})
	case n.get("cluster_name").present() && (n.get("endpoints").present() || n.typeName() == "ClusterLoadAssignment"):
		f.collectAssignment(n, namesField(key, "endpoint_config"))
	default:
		return f.collectRoutes(key, n)
	}
	return true
}

func (f *envoyFile) collectAssignment(n node, inDump bool) {
	name := n.get("cluster_name").text()
	if first := f.assignments[name]; first == nil {
		f.assignments[name] = &envoyAssignment{node: n, inDump: inDump, err: checkEnvoyFields(n, "ClusterLoadAssignment")}
		f.sources = append(f.sources, envoySource{name, n, (*envoyCluster).readAssignmentAlone})
	} else if !inDump { // a dump repeats it for each cluster that shares the service
		first.repeatedOn = n.Line
	}
}

func (a *envoyAssignment) check() error {
	if a.repeatedOn > 0 {
		return errorAt(a.repeatedOn, "the cluster's endpoints were already given on line %d; keep one of the two lists", a.Line)
	}
	return a.err
}

func isEnvoyCluster(n node) bool {
	return n.get("load_assignment").present() || n.get("eds_cluster_config").present() ||
		n.get("name").present() && (n.get("lb_policy").present() || n.get("load_balancing_policy").present())
}

// serviceName returns the cluster_name under which a cluster's endpoints are sent.
func serviceName(cluster node) string {
	return cmp.Or(cluster.get("eds_cluster_config", "service_name").text(), cluster.get("name").text())
}

func refuseDestinationRule(c *envoyCluster) error {
	return errorAt(c.line, "an Istio DestinationRule is not read, since it lists no endpoints; use the output of “istioctl proxy-config endpoints POD -o json”")
}
