//go:build !js

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"testing"
	"time"
)

// A webKit is a WebKitGTK window under Xvfb, driven by the W3C WebDriver protocol.
type webKit struct {
	t       *testing.T
	session string // its URL
}

// webKitPatience is the limit of each wait. It is long, since WebKit draws in software here.
const webKitPatience = 5 * time.Minute

func startWebKit(t *testing.T) *webKit {
	needPrograms(t, "WebKitWebDriver")
	command := startDisplay(t)
	// The driver cannot choose a free port itself.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	driver := command("WebKitWebDriver", "--host=127.0.0.1", "--port="+strconv.Itoa(address.Port))
	driver.Env = append(driver.Env, "XDG_CACHE_HOME="+driver.Dir, "XDG_DATA_HOME="+driver.Dir, "NO_AT_BRIDGE=1")
	background(t, driver)

	w := &webKit{t: t, session: "http://" + address.String()}
	w.until("the driver answers", func() bool { return w.request(http.MethodGet, "/status", nil, nil) == nil })
	var created struct{ SessionID string }
	limit := webKitPatience.Milliseconds()
	w.post("/session", object{"capabilities": object{"alwaysMatch": object{"timeouts": object{"script": limit, "pageLoad": limit}}}}, &created)
	w.session += "/session/" + created.SessionID
	t.Cleanup(func() { _ = w.request(http.MethodDelete, "", nil, nil) }) // closes the browser
	return w
}

type object = map[string]any

// request sends a command, and decodes its value into result unless that is nil.
func (w *webKit) request(method, path string, parameters object, result any) error {
	var body []byte
	if parameters != nil {
		body, _ = json.Marshal(parameters) // strings and numbers always encode
	}
	request, err := http.NewRequest(method, w.session+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: webKitPatience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", path, body, reply.Value)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Value, result)
}

func (w *webKit) post(path string, parameters object, result any) {
	w.t.Helper()
	if err := w.request(http.MethodPost, path, parameters, result); err != nil {
		w.t.Fatal(err)
	}
}

// eval decodes the value of a JavaScript expression into result.
func (w *webKit) eval(expression string, result any) {
	w.t.Helper()
	w.post("/execute/sync", object{"script": "return (" + expression + ")", "args": []any{}}, result)
}

func (w *webKit) until(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(webKitPatience); !done(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatal("never true: " + what)
		}
	}
}

// waitFor waits until a JavaScript expression is truthy.
func (w *webKit) waitFor(condition string) {
	w.t.Helper()
	w.until(condition, func() (truthy bool) {
		w.eval("Boolean("+condition+")", &truthy)
		return truthy
	})
}

// click clicks the middle of the control with a label, once it has stopped moving.
func (w *webKit) click(label string) {
	w.t.Helper()
	var box, before [4]float64
	w.until(label+" is shown", func() bool {
		before = box
		w.eval(`JSON.parse(ringscopeApp.mirror()).controls.find((c) => c.id && c.label === `+quoted(label)+`)?.box ?? [0, 0, 0, 0]`, &box)
		return box[2] > 0 && box == before
	})
	w.post("/actions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": []object{
		{"type": "pointerMove", "x": int(box[0] + box[2]/2), "y": int(box[1] + box[3]/2)},
		{"type": "pointerDown", "button": 0},
		{"type": "pointerUp", "button": 0},
	}}}}, nil)
}

// pressWithCtrl presses Ctrl and a key.
func (w *webKit) pressWithCtrl(key string) {
	w.t.Helper()
	const ctrl = "\uE009"
	w.post("/actions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": []object{
		{"type": "keyDown", "value": ctrl}, {"type": "keyDown", "value": key},
		{"type": "keyUp", "value": key}, {"type": "keyUp", "value": ctrl},
	}}}}, nil)
}

// chooseFile gives a file to a file input, as its picker would.
func (w *webKit) chooseFile(selector, path string) {
	w.t.Helper()
	var found map[string]string
	w.post("/element", object{"using": "css selector", "value": selector}, &found)
	for _, id := range found {
		w.post("/element/"+id+"/value", object{"text": path}, nil)
	}
}
